import type { ServerState } from '#shared/api/servers';
import { engine } from '../../state/engine';
import { host } from '../../state/host';
import { toast } from '../../ui';

export async function saveContract({ config: { id, name } }: ServerState): Promise<void> {
  const fileName = `${name.replace(/[^\w.-]+/g, '-').slice(0, 60)}.contract.json`;
  if (await host.saveFile(fileName, (path) => engine.saveContract(id, path)))
    toast('The contract is saved.', 'success');
}
