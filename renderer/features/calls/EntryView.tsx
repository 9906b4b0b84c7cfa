import { SearchX } from 'lucide-react';
import { useMemo } from 'react';
import { listId, type ServerState } from '#shared/api/servers';
import { entryForm } from '#shared/entries/form';
import { rootField } from '#shared/forms/fields';
import { tryParse } from '#shared/json/value';
import type { ListKind } from '#shared/wire/lists';
import { KINDS } from '../../state/entries/kinds';
import { Slot } from '../../state/feature';
import { rowsVersion, useEngineQuery } from '../../state/queries';
import { entryId, type EntryRef } from '../../state/window-state';
import { engine, useEntries, useWorkspace } from '../../state/engine';
import { ResultPane } from './result/ResultPane';
import { deferred, EmptyState, Notice, Pane, PaneBody } from '../../ui';
import { Split } from '../../ui/Split';
import { afterFrame } from '../../ui/after-frame';
import { EntryPane } from './EntryPane';
import { RunBar } from './RunBar';
import { runsOf, showRun, useRun } from '../../state/entries/runs';

const RepeatReportView = deferred(() => import('./RepeatReportView'));

const LARGE_CHARS = 500_000;

/** Receiving a large definition, reading it and drawing its form each take several frames, so they are kept apart. */
async function readAhead(kind: ListKind, definition: string): Promise<void> {
  await afterFrame();
  const { schema } = entryForm(kind, definition);
  if (schema) rootField(schema);
  await afterFrame();
}

/** The newest finished run of each entry that has been looked at, by session and entry. */
const newestRuns = new Map<string, number>();

async function showNewerRun(at: EntryRef): Promise<true> {
  const key = `${useWorkspace.getState().session?.id}/${entryId(at)}`;
  const [newest] = await runsOf(at);
  if (newest?.state === 'pending') return true;
  const known = newestRuns.get(key);
  newestRuns.set(key, newest?.id ?? 0);
  if (newest && known !== undefined && newest.id > known) await showRun(at, newest.id);
  return true;
}

/** The engine repeats a call by itself after a watched file changes, so the window learns of it from the log. */
function RepeatedCalls({ at }: { at: EntryRef }): null {
  useEngineQuery(['runs', at, 'newer'], () => showNewerRun(at), { versionOf: rowsVersion, restMs: () => 100 });
  return null;
}

/** The selected tool, resource, template or prompt, beside its result. */
export function EntryView({ server, at }: { server: ServerState; at: EntryRef }) {
  const entries = useEntries((lists) => lists[listId(at.serverId, at.kind)]);
  const entry = useMemo(() => entries?.find(({ key }) => key === at.key), [entries, at.key]);
  const { data, error, loading } = useEngineQuery(
    ['definition', at, server.lists[at.kind]?.version, server.status.state],
    async () => {
      const [listed, overview] = await Promise.all([
        engine.definition(at.serverId, at.kind, at.key),
        engine.overview(at.serverId),
      ]);
      if (listed && listed.length > LARGE_CHARS) await readAhead(at.kind, listed);
      // Any URI can be read, listed or not.
      const definition = listed ?? (at.kind === 'resources' ? JSON.stringify({ uri: at.key }) : undefined);
      return definition ? { definition, capabilities: tryParse(overview?.capabilities ?? '') } : undefined;
    },
  );
  const { options } = server.config;
  const run = useRun(entryId(at), at);

  return (
    <Split id="call" label="Resize the result" minSize="16rem">
      <Pane label={KINDS[at.kind].noun}>
        {data ? (
          <EntryPane server={server} at={at} entry={entry} {...data} run={run} />
        ) : (
          <PaneBody>
            <Slot name="serverNotices" server={server} />
            {error && <Notice message={error} />}
            {!loading && !error && server.status.state === 'connected' && (
              <EmptyState icon={SearchX} title="The server does not list this now">
                Its draft is kept. Choose another entry on the left.
              </EmptyState>
            )}
          </PaneBody>
        )}
      </Pane>
      <Pane label="Result">
        {run.report ? <RepeatReportView report={run.report} /> : <ResultPane run={run} />}
        <RunBar at={at} run={run} />
        {options.watch && options.repeatLastCall && !run.active && <RepeatedCalls at={at} />}
      </Pane>
    </Split>
  );
}
