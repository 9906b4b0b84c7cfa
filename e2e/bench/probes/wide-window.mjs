// The window on other transports, large forms and many connections.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SECRET } from '../payloads.mjs';
import { CLI, countInFile, timeCommand } from '../programs.mjs';
import { pause, timeClick, timeTyping } from '../stopwatch.mjs';
import { field } from '../support.mjs';
import { launchWirelens, LOG_COUNT, treeShows } from '../wirelens.mjs';
import { serveVaried, variedOnHttp, variedOnStdio } from './varied.mjs';

const launchConnected = (bench, args) => launchWirelens(bench, { args, until: treeShows('flood') });

async function expectSecretMasked({ folder }) {
  const sessions = join(folder, 'data/sessions');
  const recordings = readdirSync(sessions).filter((name) => name.endsWith('.wirelens'));
  assert.equal(recordings.length, 1);
  assert.equal(await countInFile(join(sessions, recordings[0]), SECRET), 0, 'The recording has the secret.');
}

const flooding = (tool, query, target) => (count) => ({
  async run(bench) {
    const app = await launchConnected(bench, await target(bench.scope));
    const timing = await app.call(tool, { count }, 'DONE', `event-${count}-end`);
    await app.expectRows(query, count);
    await expectSecretMasked(bench.scope);
    bench.note('time', timing);
  },
});

const NOTIFICATIONS = 'method:notifications/message';

export const stdioFlood = flooding('flood', NOTIFICATIONS, () => variedOnStdio());
export const httpFlood = flooding('flood', NOTIFICATIONS, (scope) => variedOnHttp(scope, '/mcp'));
export const sseFlood = flooding('flood', NOTIFICATIONS, (scope) => variedOnHttp(scope, '/sse'));
export const stderrFlood = flooding('mutter', 'method:stderr', () => variedOnStdio());

const control = (name) => `//*[@aria-label="Tool"]//*[@data-pointer="/${name}"]//*[self::input or self::textarea]`;

const form = (option, tool, name, textFor, shown) => (size) => ({
  async run(bench) {
    const app = await launchConnected(bench, variedOnStdio(option, size));
    const { page } = app;
    const text = textFor(size);
    await pause();
    bench.note('open', await timeClick(page.getByRole('treeitem', { name: tool, exact: true }), control(name)));
    const typing = await timeTyping(field(page, name), text, shown(text));
    await page.keyboard.press('ControlOrMeta+Enter');
    await page.getByText('DONE', { exact: true }).waitFor();
    await app.expectRows(`method:tools/call ${text}`, 1);
    bench.note('type', typing);
  },
});

export const manyFields = form(
  '--fields',
  'form',
  'field_0',
  () => 'typed-text',
  (text) => `${control('field_0')}[@value="${text}" or .="${text}"]`,
);
export const manyChoices = form(
  '--choices',
  'pick',
  'choice',
  (size) => `größe-${size - 1}-end`,
  (text) => `//datalist/option[@value="${text}"]`,
);

/** A session with `count` servers, made by repeating the records of one real connection. */
async function sessionOf(scope, count) {
  const file = join(scope.folder, 'servers.wirelens');
  await timeCommand(scope, [CLI, 'list', 'tools', `${await serveVaried(scope)}/mcp`, '--record', file]);
  const [header, ...records] = readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const copy = (connection) =>
    records.map(({ server, exchange, ...record }) => ({
      ...record,
      connection,
      exchange: exchange && exchange + connection * records.length,
      server: server && { ...server, id: `server-${connection}`, name: `server-${connection}` },
    }));
  const copies = Array.from({ length: count }, (_, n) => copy(n + 1));
  writeFileSync(file, [header, ...copies.flat()].map((record) => `${JSON.stringify(record)}\n`).join(''));
  return file;
}

export const manyConnections = (count) => ({
  async run(bench) {
    const app = await launchWirelens(bench, { args: [await sessionOf(bench.scope, count)], until: treeShows('flood') });
    const { page } = app;
    await app.expectRows('method:tools/list is:ok', count);
    await pause();
    const listedAgain = `${LOG_COUNT}[starts-with(., "${(2 * count).toLocaleString('en-US')} of")]`;
    bench.note('time', await timeClick(page.getByRole('button', { name: 'Resume all' }), listedAgain));
  },
});
