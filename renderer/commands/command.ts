import type { MenuCommand } from '#shared/api/host';
import { toastError } from '../ui/toast';

/** One action. Each feature lists its own in `commands.ts`, and `table.ts` gathers the lists. */
export interface Command extends MenuCommand {
  /** Always, if left out. */
  enabled?: () => boolean;
  run: () => unknown;
}

export async function runCommand(command: Pick<Command, 'enabled' | 'run'>): Promise<void> {
  try {
    if (command.enabled?.() ?? true) await command.run();
  } catch (error) {
    toastError(error);
  }
}
