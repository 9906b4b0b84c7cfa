import { expect, test, vi } from 'vitest';

vi.mock('../state/host', () => ({ host: { onMessage() {}, onLink() {} } }));
vi.stubGlobal('navigator', { userAgent: 'Linux' });
vi.stubGlobal('window', new EventTarget());
vi.stubGlobal('document', { documentElement: { dataset: {} } });
for (const storage of ['localStorage', 'sessionStorage']) vi.stubGlobal(storage, { getItem: () => null });

const { allCommands, installFeatures } = await import('../state/feature');
installFeatures((await import('./features')).FEATURES);
const commands = allCommands();
const { isShortcut } = await import('../ui/shortcuts');

const shortcuts = commands.flatMap(({ shortcut }) => shortcut ?? []);
const repeated = (values: string[]) => values.filter((value, at) => values.indexOf(value) !== at);

/** Keys that a browser or the system keeps from a page, or that a person needs for editing and developer tools. */
const RESERVED = [
  ...'N T W Q R L H M A C V X Z Y 0 - = Tab PageUp PageDown'.split(' ').map((key) => `Mod+${key}`),
  ...'N T W Q R I J C Z Tab Delete'.split(' ').map((key) => `Mod+Shift+${key}`),
  ...['F5', 'F11', 'F12'],
];

test('no two commands share an id, a title or a shortcut in one place', () => {
  expect(repeated(commands.map(({ id }) => id))).toEqual([]);
  expect(repeated(commands.map(({ title }) => title))).toEqual([]);
  expect(
    repeated(
      commands.flatMap(({ shortcut, within }) => (shortcut ? `${shortcut} ${within ? 'within' : 'anywhere'}` : [])),
    ),
  ).toEqual([]);
});

test('shortcuts have one spelling, and none is reserved', () => {
  expect(shortcuts).toContain('Mod+K');
  for (const shortcut of shortcuts) expect(shortcut).toMatch(/^(Mod\+(Shift\+)?([A-Z\d.,/]|Enter)|(Shift\+)?F\d+)$/);
  expect(shortcuts.filter((shortcut) => RESERVED.includes(shortcut))).toEqual([]);
});

/** The shortcuts that a key matches, with Ctrl and the `held` keys down. */
function matched(key: string, code: string, held: string[]) {
  const getModifierState = (name: string) => held.includes(name);
  const [shiftKey, altKey] = [held.includes('Shift'), held.includes('Alt')];
  const press = { key, code, ctrlKey: true, metaKey: false, shiftKey, altKey, getModifierState };
  return [...new Set(shortcuts)].filter((shortcut) => isShortcut(press, shortcut));
}

test.for<[layout: string, key: string, code: string, held: string[], shortcut?: string]>([
  ['US', 'E', 'KeyE', ['Shift'], 'Mod+Shift+E'],
  ['US', 'Enter', 'Enter', ['Shift'], 'Mod+Shift+Enter'],
  ['German', '/', 'Digit7', ['Shift'], 'Mod+/'],
  ['German', '§', 'Digit3', ['Shift']],
  ['German', '€', 'KeyE', ['AltGraph']],
  ['Russian', 'л', 'KeyK', [], 'Mod+K'],
  ['Russian', 'у', 'KeyE', [], 'Mod+E'],
  ['Russian', 'У', 'KeyE', ['Shift'], 'Mod+Shift+E'],
  ['Russian', 'б', 'Comma', [], 'Mod+,'],
  ['Russian', 'Б', 'Comma', ['Shift']],
  ['Ukrainian', 'ґ', 'KeyU', ['AltGraph']],
  ['Greek', 'π', 'KeyP', [], 'Mod+P'],
  ['Hebrew', 'ץ', 'Period', [], 'Mod+.'],
  ['Arabic', 'لا', 'KeyB', [], 'Mod+B'],
  ['Persian', '۲', 'Digit2', [], 'Mod+2'],
  ['Thai', 'ี', 'KeyU', [], 'Mod+U'],
  ['Dvorak', 'k', 'KeyV', [], 'Mod+K'],
  ['Dvorak', 't', 'KeyK', []],
  ['Dvorak', '.', 'KeyE', [], 'Mod+.'],
  ['Dvorak', '>', 'KeyE', ['Shift']],
  ['AZERTY', ',', 'KeyM', [], 'Mod+,'],
  ['AZERTY', 'é', 'Digit2', []],
  ['AZERTY', '2', 'Digit2', ['Shift'], 'Mod+2'],
  ['Polish', 'ę', 'KeyE', ['Alt']],
])('%s: Ctrl with %s at %s and %j', ([, key, code, held, shortcut]) => {
  expect(matched(key, code, held)).toEqual(shortcut ? [shortcut] : []);
});
