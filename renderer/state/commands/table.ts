import { appCommands, sidebarCommand, workbench } from '../../shell/commands';
import { authCommands } from '../../features/auth/commands';
import { checkCommands } from '../../features/check/commands';
import { contractCommands } from '../../features/contract/commands';
import { diagramCommands } from '../../features/diagram/commands';
import { exportCommands } from '../../features/exports/commands';
import { findingsCommands } from '../../features/findings/commands';
import { host } from '../host';
import { callCommands, libraryCommands } from '../../features/library/commands';
import { logCommands } from '../../features/log/commands';
import { mockCommands } from '../../features/mock/commands';
import { paletteCommand, shortcutsCommand } from '../../shell/palette/commands';
import { presentCommands } from '../../features/present/commands';
import { answerCommand, goToQuestion } from '../../features/questions/commands';
import { replayCommands } from '../../features/replay/commands';
import { serverCommands } from '../../features/servers/commands';
import { entryCommands } from '../../features/entry/commands';
import { sessionCommands } from '../../features/sessions/commands';
import { tapCommands } from '../../features/tap/commands';
import { statsCommand } from '../../features/stats/commands';
import { isInView, keepFocus } from '../../ui/focus';
import { actOncePerPress } from '../../ui/presses';
import { runCommand, type Command } from './command';
import { isShortcut } from './shortcuts';

export const commands: Command[] = [
  ...sessionCommands,
  ...exportCommands,
  ...replayCommands,
  ...serverCommands,
  ...checkCommands,
  ...tapCommands,
  ...contractCommands,
  ...mockCommands,
  ...entryCommands,
  answerCommand,
  goToQuestion,
  ...authCommands,
  ...libraryCommands,
  paletteCommand,
  ...logCommands,
  statsCommand,
  ...findingsCommands,
  ...diagramCommands,
  ...presentCommands,
  ...appCommands,
  shortcutsCommand,
];

/** These act on the workbench without a button of their own, so their keys rest while something covers it. */
const ON_WORKBENCH = new Set([...serverCommands, ...callCommands, ...findingsCommands, sidebarCommand]);

function commandFor(event: KeyboardEvent): Command | undefined {
  const bound = commands.filter(({ shortcut }) => shortcut && isShortcut(event, shortcut));
  return (
    bound.find(({ within }) => within?.current?.contains(document.activeElement)) ?? bound.find(({ within }) => !within)
  );
}

const isOutOfSight = (command: Command) =>
  document.querySelector('[role="menu"]') !== null ||
  (ON_WORKBENCH.has(command) && workbench.current !== null && !isInView(workbench.current));

function run(command: Command | undefined) {
  // A modal dialog has the person's attention, so nothing may happen behind it.
  if (command && !document.querySelector('dialog:modal')) void runCommand(command);
}

/** Binds the shortcuts, looks after the focus and fills the native menu. */
export function installCommands(): void {
  keepFocus();
  actOncePerPress();
  // In the capture phase, so that an editor with the focus cannot take the key first.
  window.addEventListener(
    'keydown',
    (event) => {
      const command = commandFor(event);
      if (!command) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat && !isOutOfSight(command)) run(command);
    },
    { capture: true },
  );
  host.setMenu(
    commands.map(({ id, title, menu, shortcut }) => ({ id, title, menu, shortcut })),
    (chosen) => run(commands.find(({ id }) => id === chosen)),
  );
}
