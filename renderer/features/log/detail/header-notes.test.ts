import { expect, test } from 'vitest';
import { headerNote } from './header-notes';

test('a note depends on the side, and not on case', () => {
  expect(headerNote('request', 'MCP-Param-Region')).toContain('x-mcp-header');
  expect(headerNote('request', 'Mcp-Session-Id')).toContain('404');
  expect(headerNote('response', 'mcp-session-id')).toContain('every later request');
  expect(headerNote('response', 'constructor')).toBeUndefined();
});
