import { Circle, CircleCheck, CircleMinus, CircleX, PencilLine, TriangleAlert } from 'lucide-react';
import { useEffect, type KeyboardEvent } from 'react';
import type { Verdict } from '#shared/api/replay';
import { formatCount } from '#shared/format';
import styles from './replay.module.css';
import { useReplay } from './store';

export const VERDICTS = [
  { state: 'passed', word: 'passed', tone: 'success', icon: CircleCheck },
  { state: 'differs', word: 'differed', tone: 'danger', icon: CircleX },
  { state: 'accepted', word: 'accepted', tone: 'accent', icon: PencilLine },
  { state: 'failed', word: 'unanswered', tone: 'warning', icon: TriangleAlert },
  { state: 'skipped', word: 'skipped', tone: 'neutral', icon: CircleMinus },
  { state: 'waiting', word: 'not sent', tone: 'neutral', icon: Circle },
] as const;

export const lookOf = ({ state }: Verdict) => VERDICTS.find((look) => look.state === state) ?? VERDICTS[0];

const optionId = (index: number) => `replay-exchange-${index}`;

export function VerdictList({ verdicts, total, selected }: { verdicts: Verdict[]; total: number; selected: number }) {
  useEffect(() => {
    document.getElementById(optionId(selected))?.scrollIntoView({ block: 'nearest' });
  }, [selected]);
  function onKeyDown(event: KeyboardEvent) {
    const at = verdicts.findIndex(({ index }) => index === selected);
    const next = verdicts[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: verdicts.length - 1 }[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    useReplay.setState({ index: next.index });
  }
  return (
    <div className={styles.side}>
      <div
        role="listbox"
        aria-label="Exchanges"
        aria-activedescendant={optionId(selected)}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {verdicts.map((verdict) => {
          const { index, label } = verdict;
          const { icon: Icon, word, tone } = lookOf(verdict);
          return (
            <div
              key={index}
              id={optionId(index)}
              role="option"
              aria-selected={index === selected}
              aria-label={`${index + 1} ${label}, ${word}`}
              title={label}
              data-tone={tone}
              onClick={() => useReplay.setState({ index })}
            >
              <Icon />
              <small>{index + 1}</small>
              <span>{label}</span>
            </div>
          );
        })}
      </div>
      {verdicts.length < total && <p>{formatCount(total - verdicts.length)} more are not listed.</p>}
    </div>
  );
}
