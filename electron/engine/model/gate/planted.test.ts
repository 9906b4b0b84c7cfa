import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openEngine } from '../../../../e2e/support/engine';
import { allThatLeaves, expectNone, randomText, restart, tellingUrl, told } from '../../../../e2e/support/leaving';
import { Vault } from '../../recording/masking/vault';

const RUNS = Number(process.env.WIRELENS_FUZZ_RUNS);
const settings = RUNS ? { numRuns: RUNS } : { seed: 13, numRuns: 2000 };
const base64 = (text, alphabet = 'base64') => Buffer.from(text).toString(alphabet);

/** Each gives itself away. */
const SHAPES = [
  (core) => `ghp_${core}`,
  (core) => `sk_live_${core}`,
  (core) => `sk-ant-api03-${core}`,
  (core) => `xoxb-1234567890-${core}`,
  (core) => `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${core}`,
  (core) => `Bearer ${core}`,
  (core) => `postgres://app:${core}@db.example.com/app`,
  (core) => `mongodb+srv://app:a/${core}@cluster.example.com`,
  (core) => `app:${core}@tcp(db:3306)/app`,
  (core) => `Server=db;Password=${core};Encrypt=true`,
  (core) => `https://example.com/files?page=2&access_token=${core}&x=1`,
  (core) => `https://hooks.slack.com/services/T01/B02/${core}`,
  (core) => `-----BEGIN EC PRIVATE KEY-----\nMHcC${core}\n-----END EC PRIVATE KEY-----`,
  (core) => `\nSERVICE_TOKEN=${core}\n`,
  (core) => `\n  client_secret: "${core}"\n`,
  (core) => `{'api_key': '${core}'}`,
  (core) => `<password>${core}</password>`,
  (core) => `run --api-key ${core}`,
  (core) => `Your API key is ${core}.`,
  (core) => JSON.stringify({ auth: { token: core } }),
  (core) => JSON.stringify([{ value: core, name: 'X-Api-Key' }]),
];

const asciiOnly = (json) =>
  json.replace(/[^ -~]|[=&<>/]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

const ENCODINGS = [
  (text) => JSON.stringify({ data: text }),
  (text) => asciiOnly(JSON.stringify([text])),
  (text) => `Result:\n${JSON.stringify({ out: text }, null, 2)}`,
  encodeURIComponent,
  (text) => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`),
];
const decoded = (text, alphabet) =>
  text
    .split(/\{\{secret:[\w.:-]+\}\}/)
    .flatMap((piece) => [0, 1, 2, 3].map((shift) => Buffer.from(piece.slice(shift), alphabet).toString('latin1')))
    .join();
/** Each comes with the way back, so that a test can look inside what left. */
const OUTERMOST = [
  [(text) => text, (text) => text],
  [base64, (text) => decoded(text, 'base64')],
  [(text) => base64(text).replace(/.{76}/g, '$&\r\n'), (text) => decoded(text, 'base64')],
];

const prose = fc
  .array(fc.constantFrom('the', 'order', 'is', '12.50', 'ready,', '"ok"', '(see', '/var/log)', '50%', '\n'), {
    maxLength: 6,
  })
  .map((words) => words.join(' '));

const planting = (secrets) =>
  fc
    .tuple(
      secrets,
      prose,
      prose,
      fc.array(fc.constantFrom(...ENCODINGS), { maxLength: 2 }),
      fc.constantFrom(...OUTERMOST),
    )
    .map(([{ core, written }, before, after, inner, [wrap, unwrap]]) => ({
      core,
      text: wrap(inner.reduce((text, encode) => encode(text), `It says: ${before} ${written} ${after}`)),
      unwrap,
      isEscapedOddly: inner.includes(ENCODINGS[1]),
    }));

const shaped = planting(
  fc.tuple(randomText(36), fc.constantFrom(...SHAPES)).map(([core, shape]) => ({ core, written: shape(core) })),
);

const SPELLINGS = [
  (value) => value,
  (value) => base64(value),
  (value) => base64(`u:${value}`, 'base64url'),
  (value) => base64(`x${value}y`),
  (value) => base64(value, 'hex'),
  (value) => value.slice(0, -2),
];
/** Only the vault knows that these are secrets. */
const known = fc
  .tuple(randomText(26), randomText(4, `aZ7"\\/+ &%é`), fc.constantFrom(...SPELLINGS))
  .chain(([start, end, spell]) =>
    planting(fc.constant({ core: spell(start + end).slice(3, 23), written: spell(start + end) })).map((planted) => ({
      ...planted,
      value: start + end,
    })),
  );

const inResult = (text) => JSON.stringify({ result: { content: [{ type: 'text', text }], n: 1.1 } });

function expectMasked(newVault, { core, text, unwrap, isEscapedOddly }) {
  const vault = newVault();
  const masked = vault.maskJson(inResult(text));
  const left = JSON.parse(masked).result.content[0].text;
  expectNone([core], { masked, inside: unwrap(left), asText: unwrap(newVault().mask(text)) });
  // Of the escapes that mean the same in JSON, a mask gives back the usual one.
  if (!isEscapedOddly) expect(vault.fillJson(masked)).toBe(inResult(text));
  expect(vault.maskJson(masked)).toBe(masked);
}

it('masks a secret of any shape in any encoding, keeps the JSON valid, and fills it in exactly', () => {
  fc.assert(
    fc.property(shaped, (planted) => expectMasked(() => new Vault(), planted)),
    settings,
  );
});

it('masks a known secret in any spelling and encoding', () => {
  const knowing = (value) => {
    const vault = new Vault();
    vault.keep('KEY', value);
    return vault;
  };
  const check = (planted) => expectMasked(() => knowing(planted.value), planted);
  fc.assert(fc.property(known, check), settings);
});

it('finds none of the planted secrets in anything that leaves, before or after a restart', async () => {
  const planted = fc.sample(fc.tuple(fc.oneof(shaped, known), fc.constantFrom('argument', 'key', 'result', 'note')), {
    ...settings,
    numRuns: 120,
  });
  const engine = openEngine();
  const server = await engine.connect({ kind: 'url', url: await tellingUrl() });
  for (const [{ text }, place] of planted) {
    if (place === 'result') await told(server, text);
    else if (place !== 'note')
      await server.call('echo', JSON.stringify(place === 'key' ? { [text]: 1 } : { list: [{ text }] }));
  }
  // Only now do they become known.
  for (const [{ value }] of planted) if (value) await server.call('echo', JSON.stringify({ password: value }));
  for (const [row, [{ text }, place]] of planted.entries())
    if (place === 'note') await engine.api.setNote(row + 1, text);
  const forms = planted.flatMap(([{ core, text }]) => (text.includes(core) ? core : text));
  const found = (left) =>
    Object.entries(left).flatMap(([way, all]) =>
      forms.flatMap((form) => (all.includes(form) ? `${way}: ${form}` : [])),
    );
  expect(found(await allThatLeaves(engine))).toEqual([]);
  expect(found(await allThatLeaves(await restart(engine)))).toEqual([]);
});
