import { viewCommand, type Command } from '../../state/command';
import { engine } from '../../state/engine';
import { openInForm } from '../../state/entries/open';
import { useLog } from '../../state/log/view';

export const callCommand = viewCommand({ id: 'call.send', title: 'Call', menu: 'Server', shortcut: 'Mod+Enter' });
export const cancelCommand = viewCommand({
  id: 'call.cancel',
  title: 'Cancel the Call',
  menu: 'Server',
  shortcut: 'Mod+.',
});

export const repeatCommand = viewCommand({ id: 'call.repeat', title: 'Repeat the Call…', menu: 'Server' });

export const exampleCommand = viewCommand({ id: 'call.example', title: 'Fill In an Example', menu: 'Server' });

const openInFormCommand: Command = {
  id: 'call.openInForm',
  title: 'Open the Row in Its Form',
  menu: 'Server',
  shortcut: 'Mod+Shift+E',
  enabled: () => useLog.getState().activeId !== undefined,
  async run() {
    const { activeId } = useLog.getState();
    if (activeId !== undefined) await openInForm((await engine.detail(activeId)).row);
  },
};

export const saveCallCommand = viewCommand({
  id: 'call.save',
  title: 'Save This Call…',
  menu: 'Server',
  shortcut: 'Mod+D',
});

export const entryCommands = [
  callCommand,
  cancelCommand,
  repeatCommand,
  exampleCommand,
  saveCallCommand,
  openInFormCommand,
];
