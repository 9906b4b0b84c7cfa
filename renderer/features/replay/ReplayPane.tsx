import { FileJson, Play, Save, Square } from 'lucide-react';
import { useState, type SyntheticEvent } from 'react';
import type { ReplayState } from '#shared/api/replay';
import { formatCount, plural } from '#shared/format';
import { useEngineQuery } from '../../state/queries';
import { useWindowState } from '../../state/window-state';
import { engine, useWorkspace } from '../../state/engine';
import { OperationBar } from '../../state/views/OperationBar';
import { cancelOperation, saveAsOperation } from '../../state/operations';
import {
  Badge,
  Button,
  EmptyState,
  Notice,
  Pane,
  PaneFacts,
  PaneFooter,
  PaneHeader,
  Select,
  toastError,
} from '../../ui';
import { FileButton } from '../../ui/FileButton';
import { SecretFields } from './SecretFields';
import { VerdictList, VERDICTS } from './VerdictList';
import { VerdictView } from './VerdictView';
import styles from './replay.module.css';
import { openFixture, useReplay } from './store';

function Summary({ state: { counts, total, running, revision } }: { state: ReplayState }) {
  const sent = total - counts.waiting;
  return (
    <div className={styles.summary} role="status" aria-label="Replay summary">
      {running && <progress aria-label="Progress" value={sent} max={total} />}
      <span>
        {plural(total, 'exchange')}
        {revision && ` · ${revision}`}
      </span>
      {VERDICTS.map(
        ({ state, word, tone }) =>
          sent > 0 &&
          counts[state] > 0 && (
            <Badge key={state} tone={tone}>
              {formatCount(counts[state])} {word}
            </Badge>
          ),
      )}
    </div>
  );
}

export default function ReplayPane() {
  const { serverId, index, error } = useReplay();
  const servers = useWorkspace((workspace) => workspace.servers);
  const selectedId = useWindowState(({ selection }) => selection?.serverId);
  const replaying = useWorkspace(({ operations }) => operations.some(({ kind }) => kind === 'replay'));
  const version = useWorkspace((workspace) => workspace.reportVersion);
  // Once it has run, it stays with that server, whichever is selected.
  const [watchedId, setWatchedId] = useState<string>();
  const server = servers.find(({ config }) => config.id === (serverId ?? watchedId ?? selectedId)) ?? servers[0];
  const shownId = server?.config.id;
  const { data: state } = useEngineQuery(['replayState', shownId, version, replaying], () =>
    engine.replayState(shownId),
  );
  if (state && state.serverId !== watchedId) setWatchedId(state.serverId);
  const fileName = state?.fileName ?? 'fixture.json';

  // What was typed goes only to the server that it was typed for, and ends when the tab is left.
  const [typed, setTyped] = useState({ purpose: '', values: new Map<string, string>() });
  const purpose = `${shownId} ${fileName}`;
  const values = typed.purpose === purpose ? typed.values : new Map<string, string>();
  const secrets = state?.secrets?.serverId === shownId ? state?.secrets : undefined;
  const verdicts = state?.verdicts ?? [];
  const verdict =
    verdicts.find((other) => other.index === index) ??
    verdicts.find((other) => other.state === 'differs' || other.state === 'failed') ??
    verdicts[0];

  function start(event: SyntheticEvent) {
    event.preventDefault();
    if (!server || !state || state.running) return;
    useReplay.setState({ index: undefined, error: undefined });
    engine.replay(server.config.id, [...values]).catch(toastError);
  }
  const save = () => saveAsOperation('fixture', 'Saving the fixture', fileName, (path) => engine.saveFixture(path));
  const choose = (
    <FileButton
      size={state && 'small'}
      icon={FileJson}
      variant={state ? 'default' : 'primary'}
      title="Choose a fixture"
      inputLabel="Fixture file"
      accept=".json,application/json"
      onFile={openFixture}
    >
      {state ? fileName : 'Choose a fixture…'}
    </FileButton>
  );

  return (
    <Pane label="Replay">
      <form className={styles.replay} onSubmit={start}>
        {state && (
          <PaneHeader>
            {choose}
            <PaneFacts>against</PaneFacts>
            <Select
              aria-label="Server"
              value={shownId ?? ''}
              disabled={!server || state.running}
              options={servers.map(({ config }) => ({ id: config.id, label: config.name }))}
              onChange={(id) => useReplay.setState({ serverId: id })}
            >
              {!server && <option value="">No server</option>}
            </Select>
            {state.running ? (
              <Button key="cancel" size="small" icon={Square} onClick={() => cancelOperation('replay')}>
                Cancel
              </Button>
            ) : (
              <Button
                type="submit"
                size="small"
                icon={Play}
                variant={state.unsaved ? 'default' : 'primary'}
                disabled={!server}
              >
                Replay
              </Button>
            )}
            <PaneFacts>
              {server ? 'It opens its own connection, and its calls are real.' : 'Add a server first, then come back.'}
            </PaneFacts>
          </PaneHeader>
        )}
        <OperationBar kind="fixture" banner />
        {error && <Notice title="The file was not opened" message={error} />}
        {state?.failure && <Notice title="Nothing was checked" failure={state.failure} />}
        {secrets && (
          <SecretFields
            {...secrets}
            values={values}
            onChange={(name, value) => setTyped({ purpose, values: new Map(values).set(name, value) })}
          />
        )}
        {state && verdict ? (
          <div className={styles.columns}>
            <VerdictList verdicts={verdicts} total={state.total} selected={verdict.index} />
            <VerdictView verdict={verdict} serverId={shownId} />
          </div>
        ) : (
          <EmptyState icon={FileJson} title="Drop a fixture here" action={choose}>
            Its requests are sent in order, and each answer is compared with the recorded one. To make a fixture, select
            rows in the log and export them.
          </EmptyState>
        )}
        {state && (
          <PaneFooter>
            <Summary state={state} />
            <Button
              size="small"
              icon={Save}
              variant={state.unsaved ? 'primary' : 'default'}
              disabled={!state.unsaved}
              onClick={save}
            >
              Save fixture…
            </Button>
          </PaneFooter>
        )}
      </form>
    </Pane>
  );
}
