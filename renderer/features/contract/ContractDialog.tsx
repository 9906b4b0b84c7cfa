import { FileJson, GitCompareArrows, Save } from 'lucide-react';
import { useRef, useState } from 'react';
import type { Baseline } from '#shared/api/contract';
import type { ServerState } from '#shared/api/servers';
import { plural } from '#shared/format';
import { engine, useEngineQuery, useWorkspace } from '../../state/engine';
import { host } from '../../state/host';
import { JobBar } from '../../state/jobs/JobBar';
import { cancelJob, runJob } from '../../state/jobs/store';
import { Button, Dialog, EmptyState, Notice, Select, toastError } from '../../ui';
import { Changes } from './Changes';
import styles from './contract.module.css';
import { saveContract, useContract } from './store';

function close(): void {
  cancelJob('contract');
  useContract.setState({ serverId: undefined });
}

export default function ContractDialog({ server: { config } }: { server: ServerState }) {
  const servers = useWorkspace((workspace) => workspace.servers);
  const [choice, setChoice] = useState('previous');
  const [file, setFile] = useState<{ path: string; name: string; pickedAt: number }>();
  const picker = useRef<HTMLInputElement>(null);
  const baseline: Baseline =
    choice === 'file' && file
      ? { kind: 'file', ...file }
      : choice === 'previous'
        ? { kind: 'previous' }
        : { kind: 'server', serverId: choice };
  const inputs = [config.id, baseline, servers.map(({ status, lists }) => [status.state, lists.tools?.version])];
  const { data, error, loading } = useEngineQuery(
    () => runJob('contract', 'Comparing the tools', () => engine.compareContract(config.id, baseline)),
    inputs,
  );

  async function pick(input: HTMLInputElement) {
    const picked = input.files?.[0];
    if (!picked) return;
    setFile({ path: await host.pathOf(picked), name: picked.name, pickedAt: Date.now() });
    setChoice('file');
    // So that the same file can be picked again after an edit.
    input.value = '';
  }

  return (
    <Dialog
      size="wide"
      title={`Compare the tools of ${config.name}`}
      onClose={close}
      footer={
        <Button icon={Save} onClick={() => void saveContract(config).catch(toastError)}>
          Save as a contract…
        </Button>
      }
    >
      <div className={styles.baseline}>
        <label>
          Changes since
          <Select value={choice} onChange={(event) => setChoice(event.target.value)}>
            <option value="previous">The previous connection</option>
            {servers
              .filter((other) => other.config.id !== config.id && other.lists.tools)
              .map(({ config: { id, name } }) => (
                <option key={id} value={id}>
                  Server: {name}
                </option>
              ))}
            {file && <option value="file">File: {file.name}</option>}
          </Select>
        </label>
        <Button icon={FileJson} onClick={() => picker.current?.click()}>
          Choose a file…
        </Button>
        <input
          ref={picker}
          type="file"
          accept=".json"
          hidden
          onChange={(event) => void pick(event.target).catch(toastError)}
        />
      </div>
      <JobBar kind="contract" />
      {error && <Notice failure={{ message: error }} />}
      {data === null && !loading && (
        <EmptyState icon={GitCompareArrows} title="This is the first connection">
          Reconnect after you change the server, or compare it with a contract file or another server.
        </EmptyState>
      )}
      {data?.changes.length === 0 && !loading && (
        <Notice tone="success" title={`No changes in ${plural(data.toolCount, 'tool')}`} />
      )}
      {!!data?.changes.length && !loading && (
        <Changes
          changes={data.changes}
          definitionsOf={(tool) => engine.contractDefinitions(config.id, baseline, tool)}
        />
      )}
    </Dialog>
  );
}
