import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodedValue, headerNote } from './header-notes';

test('a note depends on the side, and not on case', () => {
  expect(headerNote('request', 'MCP-Param-Region')).toContain('x-mcp-header');
  expect(headerNote('request', 'Mcp-Session-Id')).toContain('404');
  expect(headerNote('response', 'mcp-session-id')).toContain('every later request');
  expect(headerNote('response', 'constructor')).toBeUndefined();
});

test('any encoded text is decoded', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      expect(decodedValue(`=?base64?${Buffer.from(text).toString('base64')}?=`)).toBe(text);
    }),
    { seed: 1 },
  );
});

test.each(['plain', '=?BASE64?YQ==?=', '=?base64?not base64!?='])('%s is left as it is', (value) => {
  expect(decodedValue(value)).toBeUndefined();
});
