import type { LucideIcon } from 'lucide-react';
import type { RefObject } from 'react';
import type { MenuCommand } from '#shared/api/host';
import type { ServerState } from '#shared/api/servers';
import { restorePanes, toastError } from '../ui';
import { handlerOf } from '../ui/handlers';
import { selectedServer } from './servers';

/** One action, for the palette, the menus and the keys. */
export interface Command extends MenuCommand {
  /** Always, if left out. */
  enabled?: () => boolean;
  /** While the focus is in there, and only then, the shortcut means this command. */
  within?: RefObject<HTMLElement | null>;
  /** It acts on panes other than the focused one, so its key rests while one pane has the whole window. */
  needsAllPanes?: boolean;
  run: () => unknown;
}

/** Carried out by a component in view, through `useHandler` or a button's `command`, and available only then. */
export const viewCommand = (command: Omit<Command, 'run' | 'enabled'>): Command => ({
  ...command,
  enabled: () => handlerOf(command.id) !== undefined,
  run: () => handlerOf(command.id)?.(),
});

export async function runCommand(command: Pick<Command, 'enabled' | 'needsAllPanes' | 'run'>): Promise<void> {
  try {
    if (command.enabled?.() === false) return;
    if (command.needsAllPanes) restorePanes();
    await command.run();
  } catch (error) {
    toastError(error);
  }
}

/** The props of a button that runs the command and shows its key. */
export const buttonFor = (command: Command) => ({ shortcut: command.shortcut, onClick: () => runCommand(command) });

/** Something to do with one server. */
export interface ServerAction extends Pick<Command, 'id' | 'title' | 'shortcut'> {
  icon?: LucideIcon;
  danger?: boolean;
  /** Gives it a button in the server's overview. */
  button?: { label: string; title?: string };
  enabled?: (server: ServerState) => boolean;
  run: (server: ServerState) => unknown;
}

/** The action as a command, for the selected server. */
export const serverCommand = ({ id, title, shortcut, enabled, run }: ServerAction): Command => ({
  id,
  title,
  shortcut,
  menu: 'Server',
  needsAllPanes: true,
  enabled() {
    const server = selectedServer();
    return server !== undefined && (enabled?.(server) ?? true);
  },
  run() {
    const server = selectedServer();
    return server && run(server);
  },
});
