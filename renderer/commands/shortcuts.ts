// A shortcut is written `Mod+Shift+K`, where `Mod` is Cmd on macOS and Ctrl elsewhere.

const isMac = /Mac/.test(navigator.userAgent);

const KEY_LABELS: Record<string, string> = isMac ? { Mod: '⌘', Shift: '⇧', Alt: '⌥', Enter: '↩' } : { Mod: 'Ctrl' };

export const shortcutLabel = (shortcut: string): string =>
  shortcut
    .split('+')
    .map((key) => KEY_LABELS[key] ?? key)
    .join(isMac ? '' : '+');

type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

export function isShortcut(event: KeyPress, shortcut: string): boolean {
  const keys = shortcut.split('+');
  // Some keyboards need Shift for a digit or a sign.
  const isSign = /^[^a-z]$/i.test(event.key);
  return (
    event.key.toLowerCase() === keys.at(-1)?.toLowerCase() &&
    (isMac ? event.metaKey : event.ctrlKey) === keys.includes('Mod') &&
    (isSign || event.shiftKey === keys.includes('Shift')) &&
    event.altKey === keys.includes('Alt')
  );
}
