import type { RefObject } from 'react';
import type { MenuCommand } from '#shared/api/host';
import { handlerOf } from '../../ui/handlers';
import { toastError } from '../../ui/toast';

/** One action. Each feature lists its own in `commands.ts`, and `table.ts` gathers the lists. */
export interface Command extends MenuCommand {
  /** Always, if left out. */
  enabled?: () => boolean;
  /** While the focus is in there, and only then, the shortcut means this command. */
  within?: RefObject<HTMLElement | null>;
  run: () => unknown;
}

/** Carried out by a component in view, through `useHandler` or a button's `command`, and available only then. */
export const viewCommand = (command: Omit<Command, 'run' | 'enabled'>): Command => ({
  ...command,
  enabled: () => handlerOf(command.id) !== undefined,
  run: () => handlerOf(command.id)?.(),
});

export async function runCommand(command: Pick<Command, 'enabled' | 'run'>): Promise<void> {
  try {
    if (command.enabled?.() ?? true) await command.run();
  } catch (error) {
    toastError(error);
  }
}
