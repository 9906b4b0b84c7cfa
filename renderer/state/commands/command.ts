import type { MenuCommand } from '#shared/api/host';
import { isInView } from '../../ui/focus';
import { toastError } from '../../ui/toast';

/** One action. Each feature lists its own in `commands.ts`, and `table.ts` gathers the lists. */
export interface Command extends MenuCommand {
  /** Always, if left out. */
  enabled?: () => boolean;
  /** A selector. While the focus is in there, and only then, the shortcut means this command. */
  within?: string;
  run: () => unknown;
}

/** The command presses the button whose `data-command` is its id, so it is available exactly when that can be clicked. */
export function buttonCommand(command: Omit<Command, 'run' | 'enabled'>): Command {
  const button = () =>
    [...document.querySelectorAll<HTMLElement>(`button[data-command="${command.id}"]:enabled`)].find(isInView);
  return { ...command, enabled: () => button() !== undefined, run: () => button()?.click() };
}

export async function runCommand(command: Pick<Command, 'enabled' | 'run'>): Promise<void> {
  try {
    if (command.enabled?.() ?? true) await command.run();
  } catch (error) {
    toastError(error);
  }
}
