// A shortcut is written `Mod+Shift+K`, where `Mod` is Cmd on macOS and Ctrl elsewhere.

const isMac = /Mac/.test(navigator.userAgent);

const KEY_LABELS: Record<string, string> = isMac ? { Mod: '⌘', Shift: '⇧', Alt: '⌥', Enter: '↩' } : { Mod: 'Ctrl' };

export const shortcutLabel = (shortcut: string): string =>
  shortcut
    .split('+')
    .map((key) => KEY_LABELS[key] ?? key)
    .join(isMac ? '' : '+');

type KeyPress = Pick<
  KeyboardEvent,
  'key' | 'code' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey' | 'getModifierState'
>;

const SIGN_PLACES: Record<string, string> = { Comma: ',', Period: '.', Slash: '/' };

/**
 * What a US keyboard has in the place of a key that types another script. Latin layouts, such as Dvorak and AZERTY, go
 * by what the key types, and so do their signs, such as § and €.
 */
function latinKeyOf(event: KeyPress): string | undefined {
  const { key, code } = event;
  if (/[\p{ASCII}\p{Script=Latin}]/u.test(key) || event.getModifierState('AltGraph')) return undefined;
  if (code.startsWith('Key')) return code.slice(3);
  return /[\p{L}\p{M}\p{Nd}]/u.test(key) ? (SIGN_PLACES[code] ?? /^Digit(\d)$/.exec(code)?.[1]) : undefined;
}

export function isShortcut(event: KeyPress, shortcut: string): boolean {
  const keys = shortcut.split('+');
  const byPlace = latinKeyOf(event);
  // Some keyboards need Shift for a digit or a sign.
  const isSign = !byPlace && /^[^a-z]$/i.test(event.key);
  return (
    (byPlace ?? event.key).toLowerCase() === keys.at(-1)?.toLowerCase() &&
    (isMac ? event.metaKey : event.ctrlKey) === keys.includes('Mod') &&
    (isSign || event.shiftKey === keys.includes('Shift')) &&
    event.altKey === keys.includes('Alt')
  );
}
