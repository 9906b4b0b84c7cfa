import { FileJson, GitCompareArrows, Save } from 'lucide-react';
import { useEffect } from 'react';
import type { Baseline } from '#shared/api/contract';
import type { ServerState } from '#shared/api/servers';
import { plural } from '#shared/format';
import { engine, sessionStore, useWorkspace } from '../../state/engine';
import { host } from '../../state/host';
import { useEngineQuery } from '../../state/queries';
import { OperationBar } from '../../state/views/OperationBar';
import { cancelOperation, runOperation } from '../../state/operations';
import { Button, EmptyState, Notice, Pane, PaneBody, PaneHeader, Select } from '../../ui';
import { FileButton } from '../../ui/FileButton';
import { Changes } from './Changes';
import styles from './contract.module.css';
import { saveContract } from './save';

interface Chosen {
  choice?: string;
  file?: { path: string; name: string; pickedAt: number };
}

/** By server. */
const useChosen = sessionStore<Record<string, Chosen | undefined>>(() => ({}));

export default function CompareTools({ server, server: { config } }: { server: ServerState }) {
  const servers = useWorkspace((workspace) => workspace.servers);
  const { choice = 'previous', file } = useChosen((all) => all[config.id]) ?? {};
  const choose = (id: string, picked = file) => useChosen.setState({ [config.id]: { choice: id, file: picked } });
  const baseline: Baseline =
    choice === 'file' && file
      ? { kind: 'file', ...file }
      : choice === 'previous'
        ? { kind: 'previous' }
        : { kind: 'server', serverId: choice };
  const others = servers.filter((other) => other.config.id !== config.id && other.lists.tools);
  const baselines = [
    { id: 'previous', label: 'The previous connection' },
    ...others.map(({ config: { id, name } }) => ({ id, label: `Server: ${name}` })),
    ...(file ? [{ id: 'file', label: `File: ${file.name}` }] : []),
  ];
  const inputs = [config.id, baseline, servers.map(({ status, lists }) => [status.state, lists.tools?.version])];
  const { data, error, loading } = useEngineQuery(['compareContract', ...inputs], () =>
    runOperation('contract', 'Comparing the tools', () => engine.compareContract(config.id, baseline)),
  );

  useEffect(() => () => cancelOperation('contract'), []);

  async function pick(picked: File) {
    choose('file', { path: await host.pathOf(picked), name: picked.name, pickedAt: Date.now() });
  }

  return (
    <Pane label="Compare the tools">
      <PaneHeader
        actions={
          <Button size="small" icon={Save} onClick={() => saveContract(server)}>
            Save as a contract…
          </Button>
        }
      >
        <label className={styles.baseline}>
          Changes since
          <Select value={choice} options={baselines} onChange={(id) => choose(id)} />
        </label>
        <FileButton size="small" icon={FileJson} inputLabel="Contract file" accept=".json" onFile={pick}>
          Choose a file…
        </FileButton>
      </PaneHeader>
      <PaneBody>
        <OperationBar kind="contract" />
        {error && <Notice message={error} />}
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
      </PaneBody>
    </Pane>
  );
}
