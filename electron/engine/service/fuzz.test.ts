// Damaged input for every parser that this project wrote. WIRELENS_FUZZ_RUNS=20000 makes it a long run, with a new seed.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { EXPORT_FORMATS } from '#shared/api/exports';
import { readConfig } from '#shared/import/read';
import { tryParse } from '#shared/json/value';
import { completeFilter } from '#shared/log/filter';
import { newServer, parseTarget } from '#shared/servers/target';
import { finish } from '#shared/work';
import { repliesIn } from '#shared/wire/buried';
import { flawOf } from '#shared/wire/flaws';
import { apiOf } from '../../../e2e/support/api';
import { fromRoot, scratch } from '../../../e2e/support/engine';
import { readFixture } from '../storage/fixtures/read';
import { SseSplitter } from '../net/http/sse-splitter';
import { splitSecrets } from '../recording/masking/config';
import { Vault } from '../recording/masking/vault';
import { SessionStore } from '../storage/sessions/store';
import { LineSplitter } from '../net/transports/lines';
import { Service } from './service';

const LONG_RUNS = Number(process.env.WIRELENS_FUZZ_RUNS);
const RUNS = LONG_RUNS || 600;
const settings = (numRuns = RUNS) => ({ numRuns, endOnFailure: true, ...(!LONG_RUNS && { seed: 9 }) });
const fuzz = (name, test) => it(name, test, LONG_RUNS ? 0 : undefined);

const RECORDING = readFileSync(fromRoot('e2e/cases/format-1.wirelens'), 'utf8');
const ODD_VALUES = [
  'null',
  'true',
  '0',
  '-1',
  '1.5',
  '2',
  '1e99',
  '4294967296',
  '""',
  '"__proto__"',
  '"constructor"',
  '"\\ud800"',
  '[]',
  '[null]',
  '{}',
  '{"toString":1}',
];
const ODD_TEXT = [...Array.from('"\'\\{}[],:=$%-# \n\r\0'), '${', '{{secret:', '\ud800', ...ODD_VALUES];

/** `text` with pieces cut out and put in. */
const damaged = (text) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(8), fc.constantFrom('', ...ODD_TEXT)), { minLength: 1, maxLength: 4 })
    .map((edits) => edits.reduce((all, [at, cut, added]) => all.slice(0, at) + added + all.slice(at + cut), text));

const pathsIn = (value) =>
  Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, child]) => [
    [key],
    ...pathsIn(child).map((path) => [key, ...path]),
  ]);

/** Valid JSON in which one value is of a kind that nobody expects, or is gone. */
const misshapen = (json) =>
  fc
    .tuple(fc.constantFrom(...pathsIn(JSON.parse(json))), fc.constantFrom(undefined, ...ODD_VALUES))
    .map(([path, odd]) => {
      const root = JSON.parse(json);
      path.slice(0, -1).reduce((value, key) => value[key], root)[path.at(-1)] = odd && JSON.parse(odd);
      return JSON.stringify(root);
    });

/** A refusal is an error that was written for a person. What JavaScript itself throws is a fault. */
async function readsOrRefuses(read) {
  try {
    await read();
  } catch (error) {
    const isFault = [TypeError, RangeError, ReferenceError, SyntaxError, URIError].includes(error.constructor);
    if (isFault || /Cannot read prop|is not a function|is not iterable|call stack|^\[\n/.test(error.message))
      throw error;
  }
}

const survives = (inputs, read) =>
  fc.assert(
    fc.asyncProperty(inputs, (input) => readsOrRefuses(() => read(input))),
    settings(),
  );

async function browse(text, folder = scratch()) {
  const path = join(folder, 'fuzzed.wirelens');
  writeFileSync(path, text);
  const service = new Service(SessionStore.browse(path), () => {});
  await service.latest.store.loaded;
  return { service, api: apiOf(service) };
}

fuzz('framing keeps every byte, however it is cut', () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.constantFrom('\n', '\r', '\r\n', ':', 'data: ', 'id:', '{"id":1,"result":', '}', 'é'),
  );
  const bytesOf = ({ form, before = '', text, after = '' }) =>
    Buffer.from(before + text + after, form === 'bytes' ? 'latin1' : 'utf8');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), fc.constantFrom(LineSplitter, SseSplitter), (pieces, Splitter) => {
      const chunks = pieces.map((chunk) => Buffer.from(chunk));
      const payloads = [];
      const splitter = new Splitter((payload) => payloads.push(payload), expect.unreachable);
      for (const chunk of chunks) splitter.push(chunk);
      splitter.end();
      for (const { text, value } of payloads) {
        repliesIn(text);
        flawOf(text, value);
      }
      expect(Buffer.concat(payloads.map(bytesOf))).toEqual(Buffer.concat(chunks));
    }),
    settings(),
  );
});

fuzz('a damaged recording loads, shows and exports', async () => {
  const [header, ...lines] = RECORDING.trimEnd().split('\n');
  const change = fc.oneof(
    ...lines.map((line, at) =>
      fc.tuple(
        fc.constant(at),
        fc.oneof(misshapen(line), misshapen(line), damaged(line), fc.constantFrom('', ...lines)),
      ),
    ),
  );
  const folder = scratch();
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 6 }), async (changes) => {
      const { service, api } = await browse(
        [header, ...Object.assign([...lines], Object.fromEntries(changes)), ''].join('\n'),
        folder,
      );
      try {
        await service.latest.log.findings.settled();
        const rows = api.rows(0, Infinity);
        expect(rows.length + service.latest.log.damagedLines(true)).toBeGreaterThan(0);
        for (const { id } of rows) {
          api.detail(id);
          api.raw(id);
          await readsOrRefuses(() => api.result(id));
        }
        for (const { config } of service.latest.state().servers) api.entries(config.id, 'tools');
        for (const query of ['', 'name:add_task', 'name:noisy'])
          for (const format of Object.keys(EXPORT_FORMATS))
            await readsOrRefuses(() => api.previewExport(format, { query }));
      } finally {
        await service.close();
      }
    }),
    settings(RUNS / 10),
  );
});

fuzz('a damaged filter or fixture is read or refused', async () => {
  const { service, api } = await browse(RECORDING);
  onTestFinished(() => service.close());
  await survives(
    damaged('method:tools/call,ping -is:error name:"add task" status:>=400 time:>1.5s size:<2kb /a+b/ text'),
    (query) => {
      completeFilter(query, api.vocabulary());
      api.setFilter(query);
      api.rows(0, 100);
    },
  );
  const fixture = await api.exportText('fixture', { query: 'name:add_task' });
  const read = (text) => finish(readFixture(Buffer.from(text)));
  expect(read(fixture).fixture.exchanges.length).toBeGreaterThan(0);
  await survives(fc.oneof(damaged(fixture), misshapen(fixture)), read);
});

fuzz('a damaged configuration is read or refused', () => {
  const folder = fromRoot('e2e/cases/configs');
  const texts = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
  const plain = texts.filter(([name]) => /^(?:claude|cursor|gemini|windsurf)/.test(name));
  return survives(
    fc.oneof(...texts.map(([, text]) => damaged(text)), ...plain.map(([, text]) => misshapen(text))),
    readConfig,
  );
});

fuzz('a damaged command line is read or refused', () =>
  survives(
    fc.oneof(
      damaged(`KEY=\${env:K} npx -y "my server" --token 'a b' C:\\bin\\x.exe --config '{"apiKey":"k"}'`),
      damaged('https://user:pa%20ss@localhost:3000/mcp?key=${KEY:-x}#top'),
    ),
    (line) => splitSecrets(newServer(parseTarget(line))),
  ),
);

fuzz('masking keeps valid JSON valid', () => {
  const inner = JSON.stringify({ password: 'hush"1\\23456', pin: 1, secret: 1234, note: 'ghp_0123456789abcdefgh' });
  const text = damaged(inner).chain((json) => fc.constantFrom(json, JSON.stringify({ text: json })));
  fc.assert(
    fc.property(text, fc.constantFrom('sent', 'received', 'auth', 'setting'), (json, source) => {
      const masked = new Vault().masked(json, { isJson: tryParse(json) !== undefined, source });
      if (tryParse(json) !== undefined) expect(tryParse(masked), masked).toBeDefined();
    }),
    settings(),
  );
});
