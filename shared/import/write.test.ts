import { expect, test } from 'vitest';
import type { TargetInput } from '../servers/config';
import { newServer } from '../servers/target';
import { readConfig } from './read';
import { EXPORT_HOSTS, writeConfig } from './write';

type Settings = Omit<Extract<TargetInput, { kind: 'url' }>, 'kind' | 'url'>;

function exported(settings: Settings, host = 'Claude Code') {
  const server = newServer({ kind: 'url', url: 'https://a.example.com/mcp', ...settings }, {}, 'wiki');
  const { text, incomplete } = writeConfig([server], host);
  return { text, headers: readConfig(text).servers[0]?.headers, lacks: incomplete.flatMap(({ lacks }) => lacks) };
}

test.each(EXPORT_HOSTS)('a bearer sign-in is a header with a variable for %s', (host) => {
  expect(exported({ auth: { method: 'bearer', token: '{{secret:token}}' } }, host)).toMatchObject({
    headers: { Authorization: /Claude|Gemini/.test(host) ? 'Bearer ${WIKI_TOKEN}' : 'Bearer ${env:WIKI_TOKEN}' },
    lacks: [],
  });
});

test.each([
  ['Bearer ${env:MINE}', 'Bearer ${MINE}'],
  ['${input:pat}', 'Bearer ${PAT}'],
  ['', 'Bearer ${WIKI_TOKEN}'],
])('the token %j is written as %s', (token, Authorization) => {
  expect(exported({ auth: { method: 'bearer', token } }).headers).toEqual({ Authorization });
});

test("the person's own header wins, and a token that is not in use stays out", () => {
  const headers = [{ name: 'authorization', value: 'Basic ${MINE}' }];
  const token = '{{secret:token}}';
  expect(exported({ headers, auth: { method: 'bearer', token } }).headers).toEqual({ authorization: 'Basic ${MINE}' });
  expect(exported({ auth: { token } })).toMatchObject({ text: expect.not.stringContaining('Bearer'), lacks: [] });
});

test.each<[Settings, string[]]>([
  [{ auth: { clientId: 'me', scope: 'read', issuer: '' } }, ['the OAuth settings (clientId, scope)']],
  [{ auth: { method: 'client-credentials', clientSecret: '${input:id}' } }, ['the client-credentials sign-in']],
  [
    { network: { caFile: 'ca.pem', certFile: 'me.pem' } },
    ['the extra certificate authority', 'the client certificate'],
  ],
  [{ network: { insecure: true, proxy: 'none' } }, ['the choice not to verify TLS', 'the proxy setting']],
  [{ headers: [{ name: 'Team', value: '${TEAM:-blue}' }] }, ['the default of TEAM']],
])('what a file cannot carry of %j is named', (settings, lacks) => {
  expect(exported(settings, 'VS Code')).toMatchObject({ text: expect.not.stringContaining('inputs'), lacks });
});
