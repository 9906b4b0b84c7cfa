// A shortcut is written `Mod+Shift+K`, where `Mod` is Cmd on macOS and Ctrl elsewhere.

const isMac = /Mac/.test(navigator.userAgent);

const KEY_LABELS: Record<string, string> = isMac ? { Mod: '⌘', Shift: '⇧', Alt: '⌥', Enter: '↩' } : { Mod: 'Ctrl' };

export const shortcutLabel = (shortcut: string): string =>
  shortcut
    .split('+')
    .map((key) => KEY_LABELS[key] ?? key)
    .join(isMac ? '' : '+');

export function isShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const keys = shortcut.split('+');
  return (
    event.key.toLowerCase() === keys.at(-1)?.toLowerCase() &&
    (isMac ? event.metaKey : event.ctrlKey) === keys.includes('Mod') &&
    event.shiftKey === keys.includes('Shift') &&
    event.altKey === keys.includes('Alt')
  );
}
