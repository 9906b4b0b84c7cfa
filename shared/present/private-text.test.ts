import { expect, test } from 'vitest';
import { conceal, privatePattern } from './private-text';

const pattern = privatePattern({ home: '/data/people/jdoe', user: 'jdoe', sessionIds: ['0b5c77e2-41aa-4c0e', '7'] });

test.each([
  ['/usr/bin/node /data/people/jdoe/work/server.js --port 3', '…/node …/server.js --port 3'],
  ['cwd: /data/people/jdoe', 'cwd: …'],
  ['at run (file:///home/x/app/main.mjs:3:9)', 'at run (file://…/main.mjs:3:9)'],
  ['"/Users/x/Library/Application Support/My App/a.json"', '"…/a.json"'],
  [String.raw`C:\Program Files (x86)\nodejs\node.exe -v`, String.raw`…\node.exe -v`],
  [String.raw`{"path":"D:\\clients\\acme\\a.txt"}`, String.raw`{"path":"…\\a.txt"}`],
  [String.raw`\\files\share\plan.doc`, String.raw`…\plan.doc`],
  [String.raw`"failed\n/opt/acme/run"`, String.raw`"failed\n…/run"`],
  [String.raw`"\/home\/x\/notes"`, String.raw`"…\/notes"`],
  ['PATH=/opt/a/bin:/usr/local/bin', 'PATH=…/bin:…/bin'],
  ['--config=/elsewhere/acme/mcp.json', '--config=…/mcp.json'],
  ['Started /home/someb…', 'Started …'],
  ['jdoe@laptop', '…@laptop'],
  ['session 0b5c77e2-41aa-4c0e ended', 'session … ended'],
  ['session 0b5c77e2-4…', 'session …'],
  ['mcp-session-id: 7\r\n', 'mcp-session-id: …\r\n'],
  ['POST /messages?sessionId=abc&x=1', 'POST /messages?sessionId=…&x=1'],
])('hides %s', (text, shown) => expect(conceal(text, pattern)).toBe(shown));

test.each([
  'POST /mcp HTTP/1.1',
  'tools/call 7',
  '/tasks/0/priority',
  '#/$defs/user/name',
  'tasks://task/T-1',
  'https://example.test/home/docs/a.html',
  'http://127.0.0.1:8000/var/a.json',
  './src/server.js',
  '/.well-known/oauth-protected-resource/mcp',
  String.raw`"one\ntwo: \"three\""`,
])('leaves %s', (text) => expect(conceal(text, pattern)).toBe(text));

test('a common user name is an ordinary word', () => {
  expect(conceal('"role": "user"', privatePattern({ home: '/', user: 'user', sessionIds: [] }))).toBe('"role": "user"');
});

test.each(['/a', '/tmp/a b', '\\', ' /a/b', 'C:\\', 'a:/'])('megabytes of %s do not hang it', (piece) => {
  expect(conceal(`${piece.repeat(2e6 / piece.length)} jdoe`, pattern)).not.toContain('jdoe');
});
