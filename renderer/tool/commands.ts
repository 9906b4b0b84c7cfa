import type { Command } from '../commands/command';

/** The command presses the button of the same id, so it is available exactly when the button is. */
function buttonCommand(command: Omit<Command, 'run' | 'enabled'>): Command {
  const button = () => document.querySelector<HTMLButtonElement>(`button[id="${command.id}"]:enabled`);
  return { ...command, enabled: () => button() !== null, run: () => button()?.click() };
}

export const callCommand = buttonCommand({ id: 'call.send', title: 'Call', menu: 'Server', shortcut: 'Mod+Enter' });
export const cancelCommand = buttonCommand({
  id: 'call.cancel',
  title: 'Cancel the Call',
  menu: 'Server',
  shortcut: 'Mod+.',
});

export const exampleCommand = buttonCommand({ id: 'call.example', title: 'Fill In an Example', menu: 'Server' });

export const toolCommands = [callCommand, cancelCommand, exampleCommand];
