import { expect, test } from 'vitest';
import { serversInConfig } from './pasted-config';

test('reads a map of servers, with comments and trailing commas', () => {
  const servers = serversInConfig(`{ "mcpServers": {
    // local
    "files": { "command": "node", "args": ["a b.js"], "env": { "PORT": 80 } },
    "old": { "type": "sse", "url": "http://localhost:1/sse" },
  } }`);
  expect(servers).toMatchObject([
    { name: 'files', target: { kind: 'stdio', args: ['a b.js'], env: [{ name: 'PORT', value: '80' }] } },
    { name: 'old', target: { kind: 'url', transport: 'sse' } },
  ]);
});

test('a lone entry is one server, whatever its variables are called', () => {
  expect(serversInConfig('{"command":"node","args":["tasks.js"],"env":{"url":"x"}}')).toMatchObject([
    { name: 'tasks' },
  ]);
});

test('says what is wrong with JSON that gives no server', () => {
  expect(() => serversInConfig('{"a":')).toThrow(/not valid JSON.*line 1/);
  expect(() => serversInConfig('{"mcpServers":{"a":{}}}')).toThrow(/names no server/);
});
