import fc from 'fast-check';
import { stringify as toToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { looksLikeConfig, newServer, parseTarget } from '../servers/target';
import { HOSTS, usualFolders } from './hosts';
import { readConfig } from './read';
import { EXPORT_HOSTS, writeConfig } from './write';

const namesIn = (text: string) => readConfig(text).servers.map(({ name }) => name);

describe('fragments', () => {
  test.each([
    ['{"command": "node", "args": ["notes.js"]}', ['notes']],
    ['"url": "https://a.example.com/mcp"', ['a.example.com']],
    ['{"a": {"command": "x"}},', ['a']],
    [',\n"a": {"command": "x"}\n  }\n}', ['a']],
    ['// mine\n"a": {"command": "x"} // last', ['a']],
    ['{\n\u00a0\u00a0"a":\u00a0{"command": "x"}}', ['a']],
    ['"2": {"command": "x"}, "1": {"command": "x"}, "__proto__": {"command": "x"}', ['2', '1', '__proto__']],
    ['"servers": {"command": "x"}', ['servers']],
    ['{"mcp": {"servers": {"a": {"command": "x"}}}}', ['a']],
    [
      '{"projects": {"/p": {"mcpServers": {"a": {"command": "x"}}}}, "mcpServers": {"b": {"command": "x"}}}',
      ['a', 'b'],
    ],
    ['[mcp_servers.a]\ncommand = "x"', ['a']],
  ])('%j', (text, names) => {
    expect(namesIn(text)).toEqual(names);
    expect(looksLikeConfig(text)).toBe(true);
  });

  test.each(['"C:\\Program Files\\x.exe" --a', 'A=1 node x.js', '//host/share/x.exe', 'node x.js \'{"a": 1}\''])(
    '%s is a command',
    (text) => expect(looksLikeConfig(text)).toBe(false),
  );

  test('a typed URL may have a variable for its port', () => {
    expect(parseTarget('localhost:${PORT:-80}/mcp')).toEqual({ kind: 'url', url: 'http://localhost:${PORT:-80}/mcp' });
  });
});

test.each([
  ['{\r\n  "a": {"command": "x"}\r\n  "b": {}\r\n}', /comma expected at line 3, column 3/],
  ['"a": {"command" "x"}', /colon expected at line 1, column 17/],
  ['{"a": {"command": "C:\\Users\\x"}}', /line 1, column 19.*backslash/],
  ['{“a”: {}}', /line 1, column 2.*straight double quotes/],
  ['{"mcpServers": {"a": {"command": "x"}', /close brace expected/],
  ['[mcp_servers.a]\ntoken = "abc-123" oops', /^That is not valid TOML: [^"]* at line 2, column \d+\.$/],
  ['', /names no server/],
  ['{"mcpServers": {}}', /names no server/],
  ['['.repeat(100_000), /nest|deep/i],
  [`[${'a.'.repeat(100_000)}a]`, /nest|deep/i],
  [
    JSON.stringify({ mcpServers: Object.fromEntries(Array.from({ length: 1001 }, (_, name) => [name, 1])) }),
    /more than 1,000 servers/,
  ],
])('refuses bad text %#', (text, message) => {
  expect(() => readConfig(text)).toThrow(message);
});

test.each([
  [{ command: 'x', args: 'a b' }, /"args" must be a list/],
  [{ command: 'x', args: [{}] }, /"args" must be text/],
  [{ command: 'x', env: ['A=1'] }, /"env" must be names with values/],
  [{ type: 'http', command: 'x' }, /no URL/],
  [{ url: 'wss://a.example.com' }, /not wss/],
  [null, /not an object/],
])('skips %j and imports the rest', (bad, reason) => {
  const { servers, skipped } = readConfig(JSON.stringify({ mcpServers: { bad, good: { command: 'x' } } }));
  expect(servers.map(({ name }) => name)).toEqual(['good']);
  expect(skipped).toEqual([{ name: 'bad', reason: expect.stringMatching(reason) }]);
});

test("$NAME is a variable only in Gemini CLI's files", () => {
  const text = '{"mcpServers": {"a": {"command": "x", "env": {"A": "$B"}}}}';
  expect(readConfig(text, 'C:\\me\\.gemini\\settings.json').servers[0]?.variables).toMatchObject([{ name: 'B' }]);
  expect(readConfig(text, '/gemini-tools/.mcp.json').servers[0]?.variables).toEqual([]);
});

test('a long history beside the servers does no harm', () => {
  expect(namesIn(JSON.stringify({ history: '\n'.repeat(5_000_000), mcpServers: { a: { command: 'x' } } }))).toEqual([
    'a',
  ]);
});

test('any text survives in any layout', () => {
  const text = fc
    .array(fc.constantFrom('//', '/*', '*/', '"', '\\', '}', '{', ',', '\u00a0', '\n', '```', 'é', '😀', 'a', ' ', '#'))
    .map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(fc.array(text), text, fc.constantFrom('', '\t', '  '), (args, value, indent) => {
      const entries = { s: { command: 'x', args, env: { A: value } } };
      const json = JSON.stringify({ mcpServers: entries }, null, indent);
      const layouts = [
        json,
        `\ufeff/* "}" */ ${json.replaceAll('\n', ' // "{\r\n')}`,
        `${json.slice(1, -1)},`,
        JSON.stringify(entries, null, indent).slice(1),
        toToml({ mcp_servers: entries }),
      ];
      for (const layout of layouts) expect(readConfig(layout).servers).toMatchObject([entries.s]);
    }),
    { seed: 4 },
  );
});

test('any value for any field gives a server or a reason', () => {
  const field = fc.constantFrom('command', 'args', 'env', 'url', 'headers', 'type', 'cwd', 'env_vars', 'enabled');
  const key = fc.constantFrom('mcpServers', 'servers', 'context_servers', 'mcp_servers');
  fc.assert(
    fc.property(key, fc.dictionary(field, fc.jsonValue({ maxDepth: 2 })), (name, entry) => {
      const { servers, skipped } = readConfig(JSON.stringify({ [name]: { a: entry } }));
      expect(servers.length + skipped.length).toBe(1);
      for (const { reason } of skipped) expect(reason).toMatch(/^(?:Its? |Each of|"|MCP servers)/);
    }),
    { seed: 4 },
  );
});

test.each([
  ['linux', { XDG_CONFIG_HOME: '/x' }, '/x/Claude', '/x/zed'],
  ['darwin', {}, '/me/Library/Application Support/Claude', '/me/.config/zed'],
  ['win32', { APPDATA: 'C:/Roaming' }, 'C:/Roaming/Claude', 'C:/Roaming/Zed'],
])('the usual places on %s', (platform, env, claude, zed) => {
  const files = HOSTS.flatMap(({ userFiles }) => userFiles(usualFolders(platform, '/me', env)));
  expect(files).toEqual(
    expect.arrayContaining([`${claude}/claude_desktop_config.json`, `${zed}/settings.json`, '/me/.codex/config.toml']),
  );
});

test.each([
  [{ LOCALAPPDATA: 'D:/Local' }, 'D:/Local'],
  [{}, '/me/AppData/Local'],
])("Claude Desktop's MSIX folder, with %o", (env, local) => {
  expect(HOSTS.flatMap(({ userFiles }) => userFiles(usualFolders('win32', '/me', env)))).toContain(
    `${local}/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json`,
  );
});

test.each(EXPORT_HOSTS)('an export for %s reads back, with variables for secrets', (host) => {
  const headers = [{ name: 'Authorization', value: 'Bearer {{secret:Authorization}}' }];
  const env = [
    { name: 'API_KEY', value: '{{secret:API_KEY}}' },
    { name: 'TOKEN', value: '${TOKEN:-{{secret:TOKEN}}}' },
  ];
  const { text, skipped } = writeConfig(
    [
      newServer({ kind: 'url', url: 'https://a.example.com/mcp', headers }, {}, 'my wiki'),
      newServer({ kind: 'stdio', command: 'node', args: ['a b'], env }, {}, 'my wiki'),
      newServer({ kind: 'demo' }),
    ],
    host,
  );
  const [remote, local] = readConfig(text).servers;
  expect(remote).toMatchObject({ url: 'https://a.example.com/mcp', variables: [{ name: 'MY_WIKI_AUTHORIZATION' }] });
  expect(local).toMatchObject({
    name: 'my wiki 2',
    args: ['a b'],
    variables: [{ name: 'API_KEY' }, { name: 'TOKEN' }],
  });
  expect(text).not.toContain('secret:');
  expect(skipped.map(({ name }) => name)).toEqual(['demo']);
});
