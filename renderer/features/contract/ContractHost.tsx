import { useWorkspace } from '../../state/engine';
import { deferred } from '../../ui/deferred';
import { useContract } from './store';

const ContractDialog = deferred(() => import('./ContractDialog'));

export function ContractHost() {
  const serverId = useContract((contract) => contract.serverId);
  const server = useWorkspace(({ servers }) => servers.find(({ config }) => config.id === serverId));
  return server && <ContractDialog server={server} />;
}
