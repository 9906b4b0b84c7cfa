import { useState } from 'react';
import { EXPORT_HOSTS } from '#shared/import/write';
import type { ServerConfig } from '#shared/servers/config';
import { engine } from '../../../state/engine';
import { useLibrary } from '../../../state/library';
import { useEngineQuery } from '../../../state/queries';
import { CopyButton } from '../../../state/views/CopyButton';
import { Dialog, Notice, Select, type DialogProps } from '../../../ui';
import styles from './tap.module.css';

function Snippet({ name, text }: { name: string; text: string }) {
  return (
    <div className={styles.snippet}>
      <pre role="group" aria-label={name} tabIndex={0}>
        {text}
      </pre>
      <CopyButton text={text} label={`Copy the ${name.toLowerCase()}`} />
    </div>
  );
}

export default function TapDialog({ first, onClose }: DialogProps & { first: ServerConfig }) {
  const [server, setServer] = useState(first);
  const saved = useLibrary(({ servers }) => servers).map(({ config }) => config);
  const [hostName, setHostName] = useState(EXPORT_HOSTS[0] ?? '');
  const { data, error } = useEngineQuery(['tapSnippet', server, hostName], () => engine.tapSnippet(server, hostName));
  return (
    <Dialog title={`Tap ${server.name} in a host`} onClose={onClose} closeLabel="Done">
      <p className={styles.note}>
        A tap stands between your editor or agent and this server, and records what passes. Wirelens need not be open.
      </p>
      {saved.length > 1 && saved.some(({ id }) => id === server.id) && (
        <Select
          aria-label="Saved server"
          value={server.id}
          options={saved.map(({ id, name }) => ({ id, label: name }))}
          onChange={(chosen) => setServer(saved.find(({ id }) => id === chosen) ?? first)}
        />
      )}
      {error && <Notice message={error} />}
      <ol className={styles.steps} hidden={!!error}>
        {data?.command && (
          <li key="command">
            Start the tap in {data.shell ?? 'a terminal'}, and leave it running.
            <Snippet name="Command" text={data.command} />
          </li>
        )}
        <li key="config">
          <label>
            Replace the server's entry in the configuration of
            <Select value={hostName} options={EXPORT_HOSTS} onChange={setHostName} />
          </label>
          {data && <Snippet name="Configuration" text={data.config} />}
          {data && data.lacks.length > 0 && (
            <Notice tone="warning" message={`This is written without ${data.lacks.join(', ')}.`} />
          )}
          {data?.hasSecrets && (
            <p className={styles.note}>
              Each secret has become a variable. Set it for the host, or keep the value from your present entry.
            </p>
          )}
        </li>
        <li key="restart">Restart the server in the host. Its run is offered at the top of this window.</li>
      </ol>
    </Dialog>
  );
}
