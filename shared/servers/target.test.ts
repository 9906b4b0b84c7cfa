import { expect, test } from 'vitest';
import { describeTarget } from './describe';
import { newServer, parseTarget } from './target';

test.each([
  ['https://example.com/mcp', 'https://example.com/mcp'],
  ['"http://example.com/mcp?a=1&b=2"', 'http://example.com/mcp?a=1&b=2'],
  [' localhost:3000/mcp ', 'http://localhost:3000/mcp'],
  ['[::1]:8080', 'http://[::1]:8080'],
  ['example.com:443/mcp', 'https://example.com:443/mcp'],
  ['localhost:3000/to/host:443', 'http://localhost:3000/to/host:443'],
  ['mcp.example.com/v1/sse', 'https://mcp.example.com/v1/sse'],
])('%s is a URL', (text, url) => expect(parseTarget(text)).toEqual({ kind: 'url', url }));

test('leading assignments are the environment', () => {
  expect(parseTarget('A=1 B="x y" node server.js C=2')).toEqual({
    kind: 'stdio',
    command: 'node',
    args: ['server.js', 'C=2'],
    env: [
      { name: 'A', value: '1' },
      { name: 'B', value: 'x y' },
    ],
  });
});

test('the demo and a module are not commands', () => {
  expect(parseTarget('demo')).toEqual({ kind: 'demo' });
  expect(parseTarget('--module ./a.mjs')).toEqual({ kind: 'module', file: './a.mjs', env: [] });
});

test.each([
  ['', 'Type a command'],
  ['A=1', 'Type a command'],
  ['--module', 'needs a file'],
  ['ws://localhost', 'not ws'],
  ['http://localhost:99999', 'not a valid URL'],
  ['localhost:99999', 'not a valid URL'],
])('"%s" is refused', (text, message) => expect(() => parseTarget(text)).toThrow(message));

test.each([
  ['npx -y @modelcontextprotocol/server-everything@latest', 'server-everything'],
  ['node weather/dist/index.js', 'weather'],
  ['python3.12 -m notes', 'notes'],
  ['uvx --token hunter2 files', 'files'],
  [String.raw`node C:\srv\tasks.js`, 'tasks'],
  ['https://user:hunter2@example.com:8443/mcp?key=1', 'example.com:8443'],
])('%s is named %s', (text, name) => expect(newServer(parseTarget(text)).name).toBe(name));

test('a new server has safe defaults, and describes itself as typed', () => {
  const { target, options } = newServer(parseTarget(`node 'my server.js'`));
  expect(target).toMatchObject({ inheritEnv: false, env: [] });
  expect(options).toMatchObject({ protocol: 'auto', timeoutMs: 60_000 });
  expect(describeTarget(target)).toBe(`node 'my server.js'`);
});
