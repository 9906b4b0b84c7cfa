import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isSecretName } from '#shared/secrets/names';
import { newServer, parseTarget } from '#shared/servers/target';
import { joinSecrets } from '../../../../e2e/support/secrets';
import { splitSecrets } from './config';
import { Vault } from './vault';

const settings = { seed: 3, numRuns: 400 };
const asciiOnly = (json) =>
  json.replace(/[^ -~]|[<+]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`);
const vaultWith = (name, value) => {
  const vault = new Vault();
  vault.keep(name, value);
  return vault;
};

it('masks a secret however it is written, keeps JSON valid, and fills it in again', () => {
  const secret = fc
    .string({ unit: fc.constantFrom(...Array.from('ab1"\\/ +<é😀\n&=')), maxLength: 8 })
    .map((middle) => `Zq9-${middle}-7xK`);
  const spelling = fc.constantFrom(
    (text) => text,
    encodeURIComponent,
    (text) => JSON.stringify(text),
  );
  fc.assert(
    fc.property(
      secret,
      spelling,
      fc.constantFrom((json) => json, asciiOnly),
      (value, spell, escape) => {
        const vault = vaultWith('KEY', value);
        const message = { text: `before ${spell(value)} after` };
        const masked = vault.maskJson(escape(JSON.stringify(message)));
        expect(masked).not.toMatch(/Zq9|7xK/);
        expect(JSON.parse(vault.fillJson(masked))).toEqual(message);
      },
    ),
    settings,
  );
});

it('turns a number that holds a secret into a string', () => {
  expect(vaultWith('PIN', '123456789012').maskJson('{"a":1.10,"pin":123456789012}')).toBe(
    '{"a":1.10,"pin":"{{secret:PIN}}"}',
  );
});

it.each(['1', 'true', 'postgres', '5432'])('leaves %s alone in ordinary data', (value) => {
  expect(vaultWith('PASSWORD', value).mask(`a ${value} b`)).toBe(`a ${value} b`);
});

it('masks each line of a key that spans lines', () => {
  expect(vaultWith('PEM', 'MIIEvQIBADANBgkqhkiG9w0B\nAQEFAASCBKcwggSjAgEAAoIB').mask('AQEFAASCBKcwggSjAgEAAoIB')).toBe(
    '{{secret:PEM.part}}',
  );
});

it('refuses to send a mask that it cannot fill', () => {
  expect(() => new Vault().fill('Bearer {{secret:TOKEN}}')).toThrow('"TOKEN" is masked');
});

it('tells secret-looking names from others', () => {
  const secret =
    'GITHUB_TOKEN X-Api-Key PGPASSWORD clientSecret NOTES_KEY SENTRY_DSN DB_PWD --access-token Authorization'.split(
      ' ',
    );
  const plain =
    'PATH PWD OLDPWD SSH_AUTH_SOCK TOKEN_FILE MAX_TOKENS progressToken WWW-Authenticate Idempotency-Key KEYBOARD'.split(
      ' ',
    );
  expect([...secret, ...plain].filter(isSecretName)).toEqual(secret);
});

it.each([
  'API_KEY=hush1 node s.js --token hush2 --password=hush3 -e DB_PASSWORD=hush4',
  `npx remote https://u:hush1@h/mcp?token=hush2 --header "Authorization: Bearer hush3" --header=X-Api-Key:hush4`,
  `CONN='Host=db;Password=hush1' node s.js --config '{"apiKey":"hush2"}'`,
  'https://hush1@example.com/mcp?key=hush%202&page=1',
  `sh -c 'export A_TOKEN=hush1; API_KEY="hush 2" node s.js --token hush3 --port 80'`,
])('takes the secrets out of %s, and puts them back', (line) => {
  const server = newServer(parseTarget(line));
  const { config, secrets } = splitSecrets(server);
  expect(JSON.stringify(config)).not.toContain('hush');
  expect(splitSecrets(config, secrets)).toEqual({ config, secrets });
  expect(joinSecrets(config, secrets)).toEqual(server);
});
