import { useState } from 'react';
import { plural } from '#shared/format';
import { EXPORT_HOSTS } from '#shared/import/write';
import { engine, useEngineQuery } from '../../state/engine';
import { host } from '../../state/host';
import { Button, CopyButton, Dialog, Notice, Select, toastError } from '../../ui';
import styles from './library.module.css';
import { closeDialog } from './store';

export default function ExportDialog({ ids }: { ids: string[] }) {
  const [hostName, setHostName] = useState(EXPORT_HOSTS[0] ?? '');
  const { data, error } = useEngineQuery(() => engine.exportServers(ids, hostName), [ids, hostName]);

  async function save() {
    if (await host.saveFile('mcp.json', (path) => engine.saveExport(ids, hostName, path))) closeDialog();
  }

  return (
    <Dialog
      title={`Export ${plural(ids.length, 'server')}`}
      onClose={closeDialog}
      footer={
        <>
          <span className={styles.aside}>Each secret has become a variable.</span>
          <Button onClick={closeDialog}>Done</Button>
          <Button variant="primary" disabled={!data} onClick={() => void save().catch(toastError)}>
            Save as a file…
          </Button>
        </>
      }
    >
      <div className={styles.line}>
        <Select aria-label="Host to export for" value={hostName} onChange={({ target }) => setHostName(target.value)}>
          {EXPORT_HOSTS.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        {data && <CopyButton text={data.text} label="Copy the configuration" />}
      </div>
      {error && <Notice failure={{ message: error }} />}
      {data?.skipped.map(({ name, reason }, position) => (
        <Notice key={position} tone="warning" failure={{ message: `${name} is left out. ${reason}` }} />
      ))}
      {data?.incomplete.map(({ name, lacks }, position) => (
        <Notice
          key={position}
          tone="warning"
          failure={{ message: `${name} is written without ${lacks.join(', ')}.` }}
        />
      ))}
      {data && (
        <pre role="group" aria-label="Exported configuration" tabIndex={0} className={styles.text}>
          {data.text}
        </pre>
      )}
    </Dialog>
  );
}
