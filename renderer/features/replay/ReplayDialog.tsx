import { FileJson, Play, Save, Square } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { ReplayState } from '#shared/api/replay';
import { formatCount, plural } from '#shared/format';
import { useDesk } from '../../state/desk/store';
import { engine, useEngineQuery, useLogState, useWorkspace } from '../../state/engine';
import { JobBar } from '../../state/jobs/JobBar';
import { cancelJob, saveAsJob } from '../../state/jobs/store';
import { Badge, Button, Dialog, EmptyState, Notice, Select, toastError } from '../../ui';
import { SecretFields } from './SecretFields';
import { VerdictList, VERDICTS } from './VerdictList';
import { VerdictView } from './VerdictView';
import styles from './replay.module.css';
import { openFixture, track, useReplay } from './store';

function close(): void {
  cancelJob('fixture');
  useReplay.setState({ open: false });
}

function take(files: FileList | null): void {
  if (files?.[0]) void openFixture(files[0]).catch(toastError);
}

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

export default function ReplayDialog() {
  const { serverId, index, error, version } = useReplay();
  const servers = useWorkspace((workspace) => workspace.servers);
  const selectedId = useDesk(({ selection }) => selection?.serverId);
  const replaying = useWorkspace(({ operations }) => operations.some(({ kind }) => kind === 'replay'));
  const logVersion = useLogState((log) => log.version);
  // A run that is under way is shown against its own server, whichever is selected.
  const [watchedId, setWatchedId] = useState<string>();
  const server = servers.find(({ config }) => config.id === (serverId ?? watchedId ?? selectedId)) ?? servers[0];
  const shownId = server?.config.id;
  const { data: state } = useEngineQuery(() => engine.replayState(shownId), [shownId, version, logVersion, replaying]);
  if (state?.running && state.serverId !== watchedId) setWatchedId(state.serverId);
  const picker = useRef<HTMLInputElement>(null);
  const body = useRef<HTMLDivElement>(null);
  const fileName = state?.fileName ?? 'fixture.json';
  const hasFixture = state !== undefined;
  // The next step is choosing a file, and then replaying it.
  useEffect(
    () => body.current?.querySelector<HTMLElement>(hasFixture ? '[type=submit]' : 'button')?.focus(),
    [hasFixture],
  );
  // What was typed goes only to the server that it was typed for, and ends with the dialog.
  const [typed, setTyped] = useState({ purpose: '', values: new Map<string, string>() });
  const purpose = `${server?.config.id} ${fileName}`;
  const values = typed.purpose === purpose ? typed.values : new Map<string, string>();
  const secrets = state?.secrets?.serverId === server?.config.id ? state?.secrets : undefined;
  const verdicts = state?.verdicts ?? [];
  const verdict =
    verdicts.find((other) => other.index === index) ??
    verdicts.find((other) => other.state === 'differs' || other.state === 'failed') ??
    verdicts[0];

  function start() {
    if (!server || !state || state.running) return;
    useReplay.setState({ index: undefined, error: undefined });
    void track(engine.replay(server.config.id, [...values])).catch(toastError);
  }
  const save = () =>
    track(saveAsJob('fixture', 'Saving the fixture', fileName, (path) => engine.saveFixture(path))).catch(toastError);
  const choose = (
    <Button
      icon={FileJson}
      variant={state ? 'default' : 'primary'}
      title="Choose a fixture"
      onClick={() => picker.current?.click()}
    >
      {state ? fileName : 'Choose a fixture…'}
    </Button>
  );
  const footer = state && (
    <>
      <Summary state={state} />
      <Button
        icon={Save}
        variant={state.unsaved ? 'primary' : 'default'}
        disabled={!state.unsaved}
        onClick={() => void save()}
      >
        Save fixture…
      </Button>
    </>
  );

  return (
    <Dialog title="Replay a fixture" onClose={close} onSubmit={start} footer={footer}>
      <div ref={body} className={styles.replay}>
        {state && (
          <div className={styles.bar}>
            {choose}
            <span>against</span>
            <Select
              aria-label="Server"
              value={server?.config.id ?? ''}
              disabled={!server || state.running}
              onChange={(event) => useReplay.setState({ serverId: event.target.value })}
            >
              {!server && <option value="">No server</option>}
              {servers.map(({ config }) => (
                <option key={config.id} value={config.id}>
                  {config.name}
                </option>
              ))}
            </Select>
            {state.running ? (
              <Button key="cancel" icon={Square} onClick={() => void track(engine.cancel('replay'))}>
                Cancel
              </Button>
            ) : (
              <Button type="submit" icon={Play} variant={state.unsaved ? 'default' : 'primary'} disabled={!server}>
                Replay
              </Button>
            )}
            <span>
              {server ? 'It opens its own connection, and its calls are real.' : 'Add a server first, then come back.'}
            </span>
          </div>
        )}
        <JobBar kind="fixture" />
        {error && <Notice title="The file was not opened" failure={{ message: error }} />}
        {state?.failure && <Notice title="Nothing was checked" failure={state.failure} />}
        {secrets && (
          <SecretFields
            asked={secrets.asked}
            waiting={secrets.waiting}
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
        <input
          ref={picker}
          hidden
          type="file"
          accept=".json,application/json"
          aria-label="Fixture file"
          onClick={(event) => (event.currentTarget.value = '')}
          onChange={(event) => take(event.target.files)}
        />
      </div>
    </Dialog>
  );
}
