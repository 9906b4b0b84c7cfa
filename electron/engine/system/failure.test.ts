import { expect, test } from 'vitest';
import { checkValue } from '#shared/schema/check';
import { node, openEngine, serveHttp } from '../../../e2e/support/engine';
import { runTokenCommand } from '../client/auth/token-command';

// With spaces, so that only masking it first can keep all of it out.
const KEY = 'q7Zk1 made up 4f9a8b7c 6d5e4f3a 2b1c0d9e';
const secret = [{ name: 'X_API_KEY', value: KEY, secret: true }];
/** Puts the key's last characters beyond a cut at `length`. */
const across = (length) => `${'.'.repeat(length - KEY.length + 1)} ${KEY} and more`;

async function everythingAfter(target, options) {
  const { connect, rows } = openEngine();
  const server = await connect(target, options);
  return JSON.stringify([{ ...server.state(), config: undefined }, rows()]);
}

test.each([
  ['an error body', 'http', 500, 'text/plain', across(2000)],
  ['an error body', 'sse', 500, 'text/plain', across(2000)],
  ['an HTML title', 'http', 200, 'text/html', `<title>${across(100)}</title>`],
  ['a late HTML title', 'http', 200, 'text/html', `${' '.repeat(9970)}<title>${KEY}</title>`],
])('%s over %s is masked before it is cut', async (_what, transport, status, type, body) => {
  const url = await serveHttp((_request, response) => response.writeHead(status, { 'content-type': type }).end(body));
  const all = await everythingAfter({ kind: 'url', url, transport, headers: secret });
  expect(all).toMatch(/"failure".*\{\{secret:X_API_KEY/);
  expect(all).not.toContain('q7Zk1');
});

test('a line that swallows a reply is masked before it is cut', async () => {
  const script = `require('readline').createInterface(process.stdin).on('line', (line) => console.log(
    '.'.repeat(261), process.env.X_API_KEY, JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result: {} })))`;
  const all = await everythingAfter({ ...node('-e', script), env: secret }, { protocol: '2025-11-25' });
  expect(all).toContain('was lost');
  expect(all).not.toContain('q7Zk1');
});

test('a word that is not yet known to be a secret is not cut in two', async () => {
  const word = 'q7Zk1madeup4f9a8b7c6d5e4f3a';
  const url = await serveHttp((_request, response) => response.writeHead(500).end(`${'. '.repeat(990)}${word}`));
  expect(await everythingAfter({ kind: 'url', url })).not.toContain('q7Zk1');
  expect(JSON.stringify(checkValue({ const: word.repeat(3) }, 1))).not.toContain('q7Zk1');
});

test.each([
  [`'.'.repeat(65520) + '${KEY}'`, /exit code 1\.$/],
  [`'${KEY}' + '.'.repeat(65520)`, /exit code 1\.$/],
  [`'.'.repeat(70000) + require('os').EOL + 'Log in first'`, /exit code 1\. Log in first$/],
])('a token command that prints %s is quoted in whole lines', async (printed, said) => {
  const command = `'${process.execPath}' -e "process.stderr.write(${printed}); process.exitCode = 1"`;
  await expect(runTokenCommand(command, 30_000, new AbortController().signal)).rejects.toThrow(said);
});
