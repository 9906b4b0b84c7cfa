import { SearchX } from 'lucide-react';
import { useMemo } from 'react';
import type { ServerState } from '#shared/api/servers';
import { limits } from '#shared/limits';
import { prettyJson } from '#shared/json/layout';
import type { EntryRef } from '../desk/store';
import { engine, useEngineQuery } from '../engine';
import { ResultPane } from '../result/ResultPane';
import { listId, useEntries } from '../servers/entries';
import { ConnectionNotice } from '../servers/status';
import { CodeEditor, CopyButton, EmptyState, Notice, Pane, PaneBody, PaneHeader, Split } from '../ui';
import { useRun } from './runs';
import { ToolPane } from './ToolPane';

/** The selected tool beside its result, or the definition of any other entry. */
export function EntryView({ server, at }: { server: ServerState; at: EntryRef }) {
  const entries = useEntries((lists) => lists[listId(at.serverId, at.kind)]);
  const entry = useMemo(() => entries?.find(({ key }) => key === at.key), [entries, at.key]);
  const {
    data: definition,
    error,
    loading,
  } = useEngineQuery(() => engine.definition(at.serverId, at.kind, at.key), [at, server.lists[at.kind]?.version]);
  const run = useRun(at, 'tools/call');
  const pretty = useMemo(() => prettyJson(definition ?? '', limits.shownChars), [definition]);

  const missing = (
    <>
      <PaneHeader title={at.key} />
      <PaneBody>
        <ConnectionNotice server={server} />
        {error && <Notice failure={{ message: error }} />}
        {!loading && !error && !definition && server.status.state === 'connected' && (
          <EmptyState icon={SearchX} title="The server does not list this now">
            Its draft is kept. Choose another entry on the left.
          </EmptyState>
        )}
      </PaneBody>
    </>
  );

  if (at.kind !== 'tools') {
    return (
      <Pane label="Definition">
        {definition ? (
          <>
            <PaneHeader title={at.key} actions={<CopyButton text={definition} label="Copy the definition" />} />
            <CodeEditor language="json" label="Definition" value={pretty} />
          </>
        ) : (
          missing
        )}
      </Pane>
    );
  }
  return (
    <Split id="call" label="Resize the result" minSize="16rem">
      <Pane label="Tool">
        {definition && entry ? (
          <ToolPane server={server} at={at} entry={entry} definition={definition} prettyDefinition={pretty} run={run} />
        ) : (
          missing
        )}
      </Pane>
      <Pane label="Result">
        <ResultPane run={run} />
      </Pane>
    </Split>
  );
}
