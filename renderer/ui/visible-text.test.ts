import { expect, test } from 'vitest';
import { visibleLines, visibleText } from './visible-text';

test('control and direction characters show, and other text is left alone', () => {
  expect(visibleText('\x1b[31mé\0\u202e😀')).toBe('\\u001b[31mé\\u0000\\u202e😀');
  expect(visibleLines('a\r\nb\rc\n\n')).toBe('a\nb\\rc');
});
