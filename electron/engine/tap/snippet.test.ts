import { expect, test } from 'vitest';
import { newServer } from '#shared/servers/target';
import { tapSnippet } from './snippet';

const snippetOf = (settings: object) =>
  tapSnippet(newServer({ kind: 'url', url: 'https://a.example.com/mcp', ...settings }, {}, 'wiki'), 'Cursor');

test('a bearer sign-in goes to the host, and TLS settings to the tap', async () => {
  expect(await snippetOf({ auth: { method: 'bearer', token: 'made-up-4f9a' }, network: { insecure: true } })).toEqual({
    config: expect.stringContaining('"Authorization": "Bearer ${env:WIKI_TOKEN}"'),
    command: expect.stringContaining('--insecure'),
    hasSecrets: true,
    lacks: [],
  });
});

test('what neither carries is named', async () => {
  const { lacks } = await snippetOf({
    auth: { method: 'enterprise' },
    network: { certFile: 'a', passphrase: 'b-123' },
  });
  expect(lacks).toEqual(['the enterprise sign-in', expect.stringContaining('WIRELENS_KEY_PASSPHRASE')]);
});
