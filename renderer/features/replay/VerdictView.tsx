import { Check, ListEnd, X } from 'lucide-react';
import type { ShownDifference, Verdict } from '#shared/api/replay';
import type { MatchRules } from '#shared/fixtures/fixture';
import { formatCount } from '#shared/format';
import { engine, useWorkspace } from '../../state/engine';
import { revealRow } from '../../state/log/view';
import { useEngineQuery } from '../../state/queries';
import { Badge, Button, CodeDiff, CodeEditor, IconButton, Notice, QuietButton } from '../../ui';
import { lookOf } from './VerdictList';
import styles from './replay.module.css';
import { useReplay } from './store';

const RULE_WORDS = [
  ['ignore', 'Ignored'],
  ['typeOnly', 'Type only'],
] as const;

/** The exchange stays selected when the change makes it pass. */
function change(index: number, work: Promise<unknown>): Promise<unknown> {
  useReplay.setState({ index });
  return work;
}

const setRule = (index: number, path: string, kind?: keyof MatchRules) =>
  change(index, engine.setMatchRule(index, path, kind));

const typeLetter = (json = ''): string => json.charAt(0).replace(/[-\d]/, '0').replace('f', 't');

function DifferenceRow({ index, path, rulePath, expected, actual }: ShownDifference & { index: number }) {
  return (
    <li>
      <div>
        <code>{path}</code>
        <span>
          <del>{expected ?? 'nothing'}</del> → <ins>{actual ?? 'nothing'}</ins>
        </span>
      </div>
      <Button
        size="small"
        title={`Accept any value of the same type at ${rulePath}`}
        disabled={typeLetter(expected) !== typeLetter(actual)}
        onClick={() => setRule(index, rulePath, 'typeOnly')}
      >
        Type only
      </Button>
      <Button size="small" title={`Never compare ${rulePath}`} onClick={() => setRule(index, rulePath, 'ignore')}>
        Ignore
      </Button>
    </li>
  );
}

export function VerdictView({ verdict, serverId }: { verdict: Verdict; serverId?: string }) {
  const { index, label, state, reason, rowId } = verdict;
  const version = useWorkspace((workspace) => workspace.reportVersion);
  const { data: detail, error } = useEngineQuery(['verdictDetail', index, serverId, state, version], () =>
    engine.verdictDetail(index, serverId),
  );
  const { word, tone } = lookOf(verdict);
  const differs = !!detail?.differences.length;
  const rules = RULE_WORDS.flatMap(([kind, name]) => (detail?.rules[kind] ?? []).map((path) => ({ name, path })));
  return (
    <section aria-label="Comparison" className={styles.view}>
      <header>
        <h3>{label}</h3>
        <Badge tone={tone}>{word}</Badge>
        {rowId !== undefined && (
          <QuietButton icon={ListEnd} onClick={() => revealRow(rowId)}>
            Show in the log
          </QuietButton>
        )}
        {state === 'differs' && (
          <Button
            size="small"
            icon={Check}
            title="Expect the live answer from now on"
            onClick={() => change(index, engine.acceptAnswer(index))}
          >
            Accept
          </Button>
        )}
      </header>
      {(reason ?? error) && (
        <Notice tone={state === 'skipped' ? 'neutral' : 'danger'} message={reason ?? error ?? ''} />
      )}
      {detail && differs && (
        <ul aria-label="Differences" className={styles.paths}>
          {detail.differences.map((difference) => (
            <DifferenceRow key={difference.path} {...difference} index={index} />
          ))}
          {detail.moreDifferences > 0 && <li>and {formatCount(detail.moreDifferences)} more</li>}
        </ul>
      )}
      {rules.length > 0 && (
        <ul aria-label="Rules" className={styles.paths}>
          {rules.map(({ name, path }) => (
            <li key={name + path}>
              <Badge>{name}</Badge>
              <div>
                <code>{path}</code>
              </div>
              <IconButton icon={X} label={`Compare ${path} again`} onClick={() => setRule(index, path)} />
            </li>
          ))}
        </ul>
      )}
      <p className={styles.caption}>{differs ? 'Recorded answer → live answer' : 'Expected answer'}</p>
      <div className={styles.code}>
        {detail &&
          (differs ? (
            <CodeDiff label="Answer" language="json" original={detail.expected} modified={detail.actual} />
          ) : (
            <CodeEditor label="Expected answer" language="json" value={detail.expected} />
          ))}
      </div>
    </section>
  );
}
