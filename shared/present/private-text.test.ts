import { expect, test } from 'vitest';
import { newServer } from '../servers/target';
import { conceal, foldersOf, privatePattern } from './private-text';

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
  ['~/acme/plan.md', '…/plan.md'],
  ['see ~kim/acme/plan.md', 'see …/plan.md'],
  [String.raw`~\acme\plan.md`, String.raw`…\plan.md`],
  ['cat $HOME/acme/plan.md ${HOME}/acme/b.md', 'cat …/b.md'],
  [String.raw`%USERPROFILE%\acme\plan.md`, String.raw`…\plan.md`],
  [String.raw`$env:USERPROFILE\acme\plan.md`, String.raw`…\plan.md`],
  ['/usr/bin/node ~/acme/a.js', '…/node …/a.js'],
  ['read /home/x/big secret client work/plan.md now', 'read …/plan.md now'],
  ['read ~/notes for the board/q3 plan.md', 'read …'],
  ['read /elsewhere/big secret client/plan.md', 'read …/plan.md'],
  [String.raw`C:\Users\x\OneDrive - Acme, Inc\plan.md`, String.raw`…\plan.md`],
  ["in /home/x/Kim's tax files/a.pdf", 'in …/a.pdf'],
  [String.raw`cd /home/x/big\ secret\ client/src`, 'cd …/src'],
  [String.raw`cd /home/x/big\ client && ls`, 'cd …'],
  ['in /home/x/big secret client/ now', 'in …'],
  ['in /home/x/Acme Merger Plans today', 'in …'],
  ['cwd: /home/x/big secret client', 'cwd: …'],
  ['{"path":"/home/x/plans for the merger"}', '{"path":"…"}'],
  ["open '/home/x/what is next/plan.md'", "open '…/plan.md'"],
  ['"/home/x/research and development/src"', '"…/src"'],
  ['file:///Users/x/big%20client/plan.md', 'file://…/plan.md'],
  ['file:///elsewhere/acme/big%20client', 'file://…'],
  ['Started /home/x/big secret cli…', 'Started …'],
  ['/tmp/x/out is open for read/write', '…/write'],
  ['Use /tmp/x/out for input and/or output', 'Use …'],
  ['Copied /tmp/x/a.txt to docs/b.txt', 'Copied …/b.txt'],
  ['"/tmp/x/out does not exist"', '"…"'],
  ['Wrote /tmp/x/out just now', 'Wrote …'],
  ['/usr/bin/npx tsx', '…/npx tsx'],
  ['"/home/x/Board Minutes.pdf"', '"…"'],
  ['in /home/x/big secret client today', 'in …'],
  ['in /home/x/what is next, and why\nNext line', 'in …\nNext line'],
  ["in /home/x/the Kims' files: 2026 today", 'in …'],
  ["open '/home/x/Kim's plans' failed", "open '…' failed"],
  [String.raw`"in /home/x/big client\nNext line"`, String.raw`"in …\nNext line"`],
  [String.raw`"say \"/home/x/big client\" twice"`, String.raw`"say \"…\" twice"`],
  [String.raw`in C:\new\tax plans now`, 'in …'],
  ['/home/x/big client has a.txt', '…'],
  ['/home/x/acme.com merger/a.txt is missing', '…/a.txt is missing'],
  ['/usr/bin/npx -y @scope/server /home/x/big client', '…/npx -y @scope/server …'],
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
  'about ~5/10 of them, or ~ half',
  '/paths/~1users/get',
  '${BASE_URL}/mcp costs $5/month, 50%/day',
  '/tasks/0/priority in schema.json',
  '/.well-known/oauth-protected-resource/mcp',
  String.raw`"one\ntwo: \"three\""`,
])('leaves %s', (text) => expect(conceal(text, pattern)).toBe(text));

test('a folder from a server’s settings is hidden wherever it lies, and whatever it looks like', () => {
  const args = ['/data/clients/acme.com merger/', '/data/tools/server.js', '/mcp', 'plain'];
  const known = foldersOf(newServer({ kind: 'stdio', command: 'node', args, cwd: '/pool/acme' }));
  const withKnown = privatePattern({ home: '/', user: 'user', sessionIds: [] }, known);
  expect(conceal('"/data/clients/acme.com merger" "/pool/acme/src/x" "/pool/acme two"', withKnown)).toBe(
    '"…" "…/x" "…"',
  );
  expect(conceal('/data/tools/server.js\nPOST /mcp', withKnown)).toBe('…/server.js\nPOST /mcp');
});

test('a common user name is an ordinary word', () => {
  expect(conceal('"role": "user"', privatePattern({ home: '/', user: 'user', sessionIds: [] }))).toBe('"role": "user"');
});

test.each([
  '/a',
  '/tmp/a b',
  '\\',
  ' /a/b',
  'C:\\',
  'a:/',
  '~/a b c ',
  '"/tmp/a of b',
  '/a/b c d(',
  '=~/a\\ ',
  '/tmp/A B',
])('megabytes of %s do not hang it', (piece) => {
  expect(conceal(`${piece.repeat(2e6 / piece.length)} jdoe`, pattern)).not.toContain('jdoe');
});
