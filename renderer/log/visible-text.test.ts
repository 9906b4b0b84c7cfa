import { expect, test } from 'vitest';
import { visibleLines, visibleText } from './visible-text';

test('control and direction characters show, and other text is left alone', () => {
  expect(visibleText('\x1b[31mé\0\u202e😀')).toBe('␛[31mé␀\\u202e😀');
  expect(visibleLines('a\r\nb\rc\n\n')).toBe('a\nb␍c');
});
