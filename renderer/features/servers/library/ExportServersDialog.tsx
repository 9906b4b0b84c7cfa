import { useState } from 'react';
import { plural } from '#shared/format';
import { EXPORT_HOSTS } from '#shared/import/write';
import { engine } from '../../../state/engine';
import { host } from '../../../state/host';
import { useEngineQuery } from '../../../state/queries';
import { CopyButton } from '../../../state/views/CopyButton';
import { Button, Dialog, Notice, Select, type DialogProps } from '../../../ui';
import styles from './library.module.css';

export default function ExportServersDialog({ ids, onClose }: DialogProps & { ids: string[] }) {
  const [hostName, setHostName] = useState(EXPORT_HOSTS[0] ?? '');
  const { data, error } = useEngineQuery(['exportServers', ids, hostName], () => engine.exportServers(ids, hostName));

  async function save() {
    if (await host.saveFile('mcp.json', (path) => engine.saveExport(ids, hostName, path))) onClose();
  }

  return (
    <Dialog
      title={`Export ${plural(ids.length, 'server')}`}
      onClose={onClose}
      aside={<small>Each secret has become a variable.</small>}
      closeLabel="Done"
      actions={
        <Button variant="primary" disabled={!data} onClick={save}>
          Save as a file…
        </Button>
      }
    >
      <div className={styles.line}>
        <Select aria-label="Host to export for" value={hostName} options={EXPORT_HOSTS} onChange={setHostName} />
        {data && <CopyButton text={data.text} label="Copy the configuration" />}
      </div>
      {error && <Notice message={error} />}
      {data?.skipped.map(({ name, reason }, position) => (
        <Notice key={position} tone="warning" message={`${name} is left out. ${reason}`} />
      ))}
      {data?.incomplete.map(({ name, lacks }, position) => (
        <Notice key={position} tone="warning" message={`${name} is written without ${lacks.join(', ')}.`} />
      ))}
      {data && (
        <pre role="group" aria-label="Exported configuration" tabIndex={0} className={styles.text}>
          {data.text}
        </pre>
      )}
    </Dialog>
  );
}
