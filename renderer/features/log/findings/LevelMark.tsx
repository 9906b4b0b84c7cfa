import { Info, OctagonAlert, TriangleAlert } from 'lucide-react';
import { LEVEL_NAMES, type Level } from '#shared/rules/rule';
import { Badge, type Tone } from '../../../ui';
import styles from './findings.module.css';

const LOOKS = {
  must: { Icon: OctagonAlert, tone: 'danger' },
  should: { Icon: TriangleAlert, tone: 'warning' },
  note: { Icon: Info, tone: 'neutral' },
} as const;

export const toneOf = (level: Level): Tone => LOOKS[level].tone;

export function LevelIcon({ level }: { level: Level }) {
  const { Icon } = LOOKS[level];
  return <Icon className={styles.icon} data-tone={toneOf(level)} />;
}

export const LevelBadge = ({ level }: { level: Level }) => <Badge tone={toneOf(level)}>{LEVEL_NAMES[level]}</Badge>;

/** Marks a row of the log with its gravest rule. */
export function RowMark({ level, rules }: { level: Level; rules: string[] }) {
  return (
    <span className={styles.mark} data-tone={toneOf(level)} title={`${LEVEL_NAMES[level]}: ${rules.join(', ')}`}>
      <LevelIcon level={level} /> {rules[0]}
      {rules.length > 1 && ` +${rules.length - 1}`}
    </span>
  );
}
