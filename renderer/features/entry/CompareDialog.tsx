import { ArrowRight } from 'lucide-react';
import { withoutAddedMeta } from '#shared/entries/form';
import { prettyJson } from '#shared/json/layout';
import { limits } from '#shared/limits';
import type { Row, ShownText } from '#shared/log/rows';
import { engine, useEngineQuery } from '../../state/engine';
import { Badge, CodeDiff, Dialog, Notice } from '../../ui';
import { RunChoice } from './RunChoice';
import styles from './entry.module.css';

type Pair = [before: number, after: number];

async function requestOf(rowId: number): Promise<ShownText> {
  const text = prettyJson(withoutAddedMeta((await engine.callParams(rowId)) ?? '{}'), limits.shownChars);
  return { text, truncated: text.length >= limits.shownChars };
}

function Difference({ label, pair, load }: { label: string; pair: Pair; load: (rowId: number) => Promise<ShownText> }) {
  const { data, error } = useEngineQuery(() => Promise.all([load(pair[0]), load(pair[1])]), pair);
  if (!data) return error && <Notice failure={{ message: error }} />;
  const [before, after] = data;
  const same = before.text === after.text;
  return (
    <section aria-label={label} className={styles.diff}>
      <h3>
        {label}
        <Badge tone={same ? 'neutral' : 'accent'}>{same ? 'same' : 'different'}</Badge>
        {(before.truncated || after.truncated) && <Badge tone="warning">only the start is compared</Badge>}
      </h3>
      <CodeDiff label={label} language="json" original={before.text} modified={after.text} />
    </section>
  );
}

export function CompareDialog({ runs, pair, onChange }: { runs: Row[]; pair: Pair; onChange: (pair?: Pair) => void }) {
  const [before, after] = pair;
  return (
    <Dialog size="wide" title="Compare two runs" onClose={() => onChange()}>
      <div className={styles.pair}>
        <RunChoice label="Before" runs={runs} rowId={before} onChange={(id) => onChange([id, after])} />
        <ArrowRight />
        <RunChoice label="After" runs={runs} rowId={after} onChange={(id) => onChange([before, id])} />
      </div>
      <Difference label="Request" pair={pair} load={requestOf} />
      <Difference label="Answer" pair={pair} load={(rowId) => engine.callAnswer(rowId)} />
    </Dialog>
  );
}
