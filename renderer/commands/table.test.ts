import { expect, test, vi } from 'vitest';

vi.mock('../host', () => ({ host: { onMessage() {}, onLink() {} } }));
vi.stubGlobal('navigator', { userAgent: 'Linux' });
vi.stubGlobal('window', new EventTarget());
vi.stubGlobal('document', { documentElement: { dataset: {} } });
for (const storage of ['localStorage', 'sessionStorage']) vi.stubGlobal(storage, { getItem: () => null });

const { commands } = await import('./table');
const { isShortcut } = await import('./shortcuts');

const shortcuts = commands.flatMap(({ shortcut }) => shortcut ?? []);
const repeated = (values: string[]) => values.filter((value, at) => values.indexOf(value) !== at);

/** Keys that a browser or the system keeps from a page, or that a person needs for editing and developer tools. */
const RESERVED = [
  ...'N T W Q R L H M A C V X Z Y 0 - = Tab PageUp PageDown'.split(' ').map((key) => `Mod+${key}`),
  ...'N T W Q R I J C Z Tab Delete'.split(' ').map((key) => `Mod+Shift+${key}`),
  ...['F5', 'F11', 'F12'],
];

test('no two commands share an id, a title or a shortcut', () => {
  expect(repeated(commands.map(({ id }) => id))).toEqual([]);
  expect(repeated(commands.map(({ title }) => title))).toEqual([]);
  expect(repeated(shortcuts)).toEqual([]);
});

test('shortcuts have one spelling, and none is reserved', () => {
  expect(shortcuts).toContain('Mod+K');
  for (const shortcut of shortcuts) expect(shortcut).toMatch(/^(Mod\+(Shift\+)?([A-Z\d.,/]|Enter)|(Shift\+)?F\d+)$/);
  expect(shortcuts.filter((shortcut) => RESERVED.includes(shortcut))).toEqual([]);
});

test('Shift tells letters apart, but not signs, which need it on some keyboards', () => {
  const shifted = (key: string) => ({ key, ctrlKey: true, metaKey: false, shiftKey: true, altKey: false });
  expect(isShortcut(shifted('/'), 'Mod+/')).toBe(true);
  expect(isShortcut(shifted('E'), 'Mod+E')).toBe(false);
  expect(isShortcut(shifted('Enter'), 'Mod+Enter')).toBe(false);
});
