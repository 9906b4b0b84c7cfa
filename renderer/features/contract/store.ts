import { create } from 'zustand';
import type { ServerConfig } from '#shared/servers/config';
import { engine } from '../../state/engine';
import { host } from '../../state/host';
import { toast } from '../../ui/toast';

/** The server whose tools are being compared. */
export const useContract = create<{ serverId?: string }>(() => ({}));

export async function saveContract({ id, name }: ServerConfig): Promise<void> {
  const fileName = `${name.replace(/[^\w.-]+/g, '-').slice(0, 60)}.contract.json`;
  if (await host.saveFile(fileName, (path) => engine.saveContract(id, path)))
    toast('The contract is saved.', 'success');
}
