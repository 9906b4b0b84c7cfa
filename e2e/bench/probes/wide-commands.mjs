// The command line on many exchanges or tools.
import assert from 'node:assert/strict';
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { openClient } from '../bare/client.mjs';
import { lookupArguments, lookupResult, SECRET } from '../payloads.mjs';
import { CLI, countInFile, timeCommand } from '../programs.mjs';
import { variedOnHttp, variedOnStdio } from './varied.mjs';

/** Records one real call over HTTP, and repeats its records with other payloads. */
export const recordingOf = ({ scope, input }, count) =>
  input(`exchanges-${count}.wirelens`, async (path) => {
    const sample = join(scope.folder, 'sample.wirelens');
    await timeCommand(scope, [
      CLI,
      'call',
      'lookup',
      '{"n":1}',
      '--record',
      sample,
      ...(await variedOnHttp(scope, '/mcp')),
    ]);
    const records = readFileSync(sample, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    const request = records.find(({ json }) => json?.method === 'tools/call');
    const call = records.filter(({ exchange }) => exchange === request.exchange);
    const file = openSync(path, 'w');
    const append = (list) => writeSync(file, list.map((record) => `${JSON.stringify(record)}\n`).join(''));
    append(records.slice(0, records.indexOf(call[0])));
    for (let n = 0; n < count; n++) {
      const envelope = { jsonrpc: '2.0', id: request.json.id + n };
      const sent = {
        ...envelope,
        method: 'tools/call',
        params: { ...request.json.params, arguments: lookupArguments(n) },
      };
      const length = `Content-Length: ${Buffer.byteLength(JSON.stringify(sent))}`;
      append(
        call.map((record) => ({
          ...record,
          time: record.time + n * 100,
          exchange: record.exchange + n,
          text: record.text?.replace(/Content-Length: \d+/, length),
          json: record.json && (record === request ? sent : { ...envelope, result: lookupResult(n) }),
        })),
      );
    }
    closeSync(file);
  });

const exportArguments = async (bench, count, format) => [
  CLI,
  'export',
  await recordingOf(bench, count),
  '--format',
  format,
];

export const fixtureOf = (bench, count) =>
  bench.input(`fixture-${count}.json`, async (path) =>
    timeCommand(bench.scope, await exportArguments(bench, count, 'fixture'), path),
  );

/** The output must have `text` at least `count` times. */
const command = (args, text, count) => ({
  async run(bench) {
    const { value, output } = await timeCommand(bench.scope, await args(bench));
    const found = await countInFile(output, text);
    assert(found >= count, `The output has "${text}" ${found} times, not ${count}.`);
    assert.equal(await countInFile(output, SECRET), 0, 'The output shows the secret.');
    bench.note('time', { value });
  },
});

export const exporting = (format) => (count) =>
  command((bench) => exportArguments(bench, count, format), 'quoted', count);

export const log =
  (...flags) =>
  (count) =>
    command(async (bench) => [CLI, 'log', await recordingOf(bench, count), ...flags], 'lookup', count);

export const replay = (count) =>
  command(async (bench) => [CLI, 'replay', await fixtureOf(bench, count), ...variedOnStdio()], '✓', count);

export const mock = (count) => ({
  async run(bench) {
    const fixture = await fixtureOf(bench, count);
    const started = performance.now();
    const server = bench.scope.node([CLI, 'mock', fixture]);
    async function askAll() {
      const client = await openClient(server.child);
      for (let n = count - 1; n >= 0; n--)
        assert.equal((await client.call('lookup', lookupArguments(n)))?.content[0].text, `found-${n}`);
    }
    await server.unlessEnded(askAll());
    bench.note('time', { value: performance.now() - started });
  },
});

export const contract = (tools) => ({
  async run({ scope, note }) {
    const file = join(scope.folder, 'contract.json');
    const run = (...flags) => timeCommand(scope, [CLI, 'contract', file, ...flags, ...variedOnStdio('--tools', tools)]);
    const written = await run('--update');
    assert((await countInFile(file, '"varied_')) >= tools, 'The snapshot lacks tools.');
    note('write', written);
    const compared = await run();
    assert.equal(await countInFile(compared.output, 'No changes'), 1);
    note('compare', compared);
  },
});
