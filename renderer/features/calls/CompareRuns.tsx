import { ArrowRight } from 'lucide-react';
import { withoutAddedMeta } from '#shared/entries/form';
import { prettyJson } from '#shared/json/layout';
import { limits } from '#shared/limits';
import type { ShownText } from '#shared/log/rows';
import { engine } from '../../state/engine';
import { runsOf } from '../../state/entries/runs';
import { useEngineQuery } from '../../state/queries';
import { openTab } from '../../state/tabs';
import type { Tab } from '../../state/window-state';
import { Badge, CodeDiff, Notice, Pane, PaneHeader } from '../../ui';
import styles from './entry.module.css';
import { RunChoice } from './RunChoice';

type Pair = [before: number, after: number];

async function requestOf(rowId: number): Promise<ShownText> {
  const text = prettyJson(withoutAddedMeta((await engine.callParams(rowId)) ?? '{}'), limits.shownChars);
  return { text, truncated: text.length >= limits.shownChars };
}

const PARTS = {
  callParams: { label: 'Request', load: requestOf },
  callAnswer: { label: 'Answer', load: (rowId: number) => engine.callAnswer(rowId) },
};

function Difference({ part, pair }: { part: keyof typeof PARTS; pair: Pair }) {
  const { label, load } = PARTS[part];
  const { data, error } = useEngineQuery([part, pair], () => Promise.all([load(pair[0]), load(pair[1])]));
  if (!data) return error && <Notice message={error} />;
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

export default function CompareRuns({ tab, tab: { entry, rows = [0, 0] } }: { tab: Tab }) {
  const { data: runs = [] } = useEngineQuery(['runs', entry], () => entry && runsOf(entry));
  const [before, after] = rows;
  return (
    <Pane label="Compare two runs">
      <PaneHeader>
        <RunChoice
          label="Before"
          runs={runs}
          rowId={before}
          onChange={(id) => openTab({ ...tab, rows: [id, after] })}
        />
        <ArrowRight />
        <RunChoice label="After" runs={runs} rowId={after} onChange={(id) => openTab({ ...tab, rows: [before, id] })} />
      </PaneHeader>
      <Difference part="callParams" pair={rows} />
      <Difference part="callAnswer" pair={rows} />
    </Pane>
  );
}
