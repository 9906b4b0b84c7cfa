import { allCommands } from '../state/feature';
import { host } from '../state/host';
import { useEnlarged } from '../ui/enlarge';
import { keepFocus } from '../ui/focus';
import { hasOverlay } from '../ui/overlays';
import { actOncePerPress } from '../ui/presses';
import { runCommand, type Command } from '../state/command';
import { isShortcut } from '../ui/shortcuts';
import { preloadPalette } from './palette/commands';

function commandFor(event: KeyboardEvent, commands: Command[]): Command | undefined {
  const bound = commands.filter(({ shortcut }) => shortcut && isShortcut(event, shortcut));
  return (
    bound.find(({ within }) => within?.current?.contains(document.activeElement)) ?? bound.find(({ within }) => !within)
  );
}

const isOutOfSight = (command: Command) =>
  hasOverlay('menu') || (command.needsAllPanes === true && useEnlarged.getState() !== undefined);

function run(command: Command | undefined) {
  // A modal dialog has the person's attention, so nothing may happen behind it.
  if (command && !hasOverlay('dialog')) void runCommand(command);
}

/** Binds the shortcuts, looks after the focus and fills the native menu. */
export function installCommands(): void {
  const commands = allCommands();
  keepFocus();
  actOncePerPress();
  // In the capture phase, so that an editor with the focus cannot take the key first.
  window.addEventListener(
    'keydown',
    (event) => {
      // People type straight after the palette's shortcut, so its code is fetched when the first key goes down.
      if (event.ctrlKey || event.metaKey) void preloadPalette();
      const command = commandFor(event, commands);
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
