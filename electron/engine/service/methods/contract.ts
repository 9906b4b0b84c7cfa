import type { ContractApi } from '#shared/api/contract';
import type { Session } from '../session/session';

export function contractApi({ log, servers, operations, secrets }: Session): ContractApi {
  async function contractsIn(read = log) {
    const { Contracts } = await import('../../features/contract/contracts');
    return new Contracts(read, (serverId) => servers.get(serverId)?.expectSettled?.());
  }
  return {
    compareContract: (serverId, baseline) =>
      operations.replace({ kind: 'contract' }, async (operation) =>
        operation.pace('Comparing', (await contractsIn()).comparing(serverId, baseline)),
      ),
    contractDefinitions: async (serverId, baseline, tool) =>
      (await contractsIn()).definitions(serverId, baseline, tool),
    saveContract: async (serverId, path) => (await contractsIn(await secrets.gatedLog())).save(serverId, path),
  };
}
