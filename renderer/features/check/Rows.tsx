import type { ReactNode } from 'react';
import type { Advice, CheckResult } from '#shared/api/check';
import { standingOf, type Standing } from '#shared/check/report';
import { revealRow } from '../../state/log/view';
import { Link } from '../../state/views/Link';
import { Badge, QuietButton, type Tone } from '../../ui';
import styles from './check.module.css';

const TONES: Record<Standing, Tone> = {
  MUST: 'danger',
  SHOULD: 'warning',
  note: 'neutral',
  'not checked': 'neutral',
  passed: 'success',
};

interface RowProps {
  label: string;
  tone: Tone;
  of: Advice | CheckResult;
  children: ReactNode;
}

function Row({ label, tone, of: { row, revision, title }, children }: RowProps) {
  return (
    <li className={styles.row}>
      <Badge tone={tone}>{label}</Badge>
      <div className={styles.text}>{children}</div>
      <span className={styles.revision}>{revision}</span>
      {!!row && (
        <QuietButton aria-label={`Show in the log: ${title}`} onClick={() => revealRow(row)}>
          Show in the log
        </QuietButton>
      )}
    </li>
  );
}

export function ResultRow({ result }: { result: CheckResult }) {
  const { rule, title, outcome, detail, why, fix, specification } = result;
  const standing = standingOf(result);
  return (
    <Row label={standing} tone={TONES[standing]} of={result}>
      {outcome === 'failed' || outcome === 'note' ? (
        <>
          <p>
            <strong>{title}</strong> <code>{rule}</code>
          </p>
          <p>{detail}</p>
          <p className={styles.muted}>
            {why} <b>Fix:</b> {fix} <Link href={specification}>Specification</Link>
          </p>
        </>
      ) : (
        <p className={outcome === 'passed' ? styles.brief : undefined} title={detail}>
          {title}. <span className={styles.muted}>{detail}</span>
        </p>
      )}
    </Row>
  );
}

export function AdviceRow({ advice }: { advice: Advice }) {
  const { title, outcome, detail } = advice;
  const label = outcome === 'unchecked' ? 'not checked' : 'advice';
  return (
    <Row label={label} tone={outcome === 'note' ? 'accent' : 'neutral'} of={advice}>
      <p>
        <strong>{title}</strong> <span className={styles.muted}>{detail}</span>
      </p>
    </Row>
  );
}
