import { expect, it } from 'vitest';
import { newServer, parseTarget } from '#shared/servers/target';
import { joinSecrets } from '../../../../e2e/support/secrets';
import { textPayload } from '../records';
import { splitSecrets } from './config';
import { RecordMasker } from './mask-record';
import { Vault } from './vault';

function recorded(direction, text) {
  const vault = new Vault();
  const record = { type: 'line', direction, time: 0, connection: 1, ...textPayload(text) };
  const masked = new RecordMasker(vault).record(record).text;
  return { masked, filled: vault.fillJson(masked) };
}

const inText = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value, null, 2) }] });

it.each([
  { access_token: 'hush-1234', again: 'It is hush-1234.' },
  { password: 'a', refreshToken: 'hush"12\\34/' },
  inText({ api_key: 'hush"12\\34/', client_secret: 'hush-5678' }),
  inText(inText({ id_token: 'hush.12.34' })),
  Array.from({ length: 300 }, (_, index) => ({ password: `hush-${index}-x` })),
])('masks a secret that a result names (%#)', (result) => {
  const text = JSON.stringify({ result });
  const { masked, filled } = recorded('in', text);
  expect(masked).not.toContain('hush');
  expect(filled).toBe(text);
});

it('leaves ordinary data in a result alone', () => {
  const text = JSON.stringify([
    { password: 'required' },
    { password: '********' },
    { password: 'At least 8 letters' },
    { password: { type: 'string' } },
    { token: 'ETH-USD-1' },
  ]);
  expect(recorded('in', text).masked).toBe(text);
});

it('masks a numeric password in arguments, and fills it in as a number', () => {
  const text = '{"arguments":{"password":4821,"count":4821,"max_token":5}}';
  expect(recorded('out', text)).toEqual({ masked: text.replace('4821', '"{{secret:password.number}}"'), filled: text });
});

const TAIL = 'HUSH0123456789AB';

it.each([
  `STRIPE_SK=${TAIL} node s.js`,
  `ALERT_WEBHOOK_URL=https://example.com/in/${TAIL} node s.js --webhook https://example.com/${TAIL}`,
  `NOTIFY=https://hooks.slack.com/services/T1/B2/${TAIL} node s.js`,
  `A=sk_live_${TAIL} B=AKIA${TAIL} node s.js ghp_${TAIL} --bot=xoxb-${TAIL} X-Bot:xoxb-${TAIL}`,
])('finds the secrets of %s', (line) => {
  const server = newServer(parseTarget(line), {}, 'server');
  const { config, secrets } = splitSecrets(server);
  expect(JSON.stringify(config)).not.toContain('HUSH');
  expect(joinSecrets(config, secrets)).toEqual(server);
});

it('copes with a server that sends many long secrets, and with megabytes behind a prefix', () => {
  const passwords = Array.from({ length: 300 }, (_, index) => ({
    password: `hush${index}${'-'.repeat(3900)}`,
    note: `hush${index}`,
  }));
  expect(recorded('in', JSON.stringify(passwords)).masked).not.toContain('--');
  expect(recorded('out', `["sk-${'aZ3x'.repeat(5e6)}"]`).masked.slice(0, 18)).toBe('["{{secret:token}}');
});
