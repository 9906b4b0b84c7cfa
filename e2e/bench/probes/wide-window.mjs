// The window on other transports, large forms and many connections.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SECRET } from '../payloads.mjs';
import { countInFile } from '../programs.mjs';
import { pause, timeClick, timeTyping, untilShown } from '../stopwatch.mjs';
import { field } from '../support.mjs';
import { CONNECT_BOX, launchWirelens, LOG_COUNT, treeShows } from '../wirelens.mjs';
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

const LISTS = 'method:tools/list is:ok';
const listed = (count) => `${LOG_COUNT}[starts-with(., "${count.toLocaleString('en-US')} of")]`;

/** The servers are added one by one, and after a restart one click connects them all. */
export const manyConnections = (count) => ({
  async run(bench) {
    const origin = await serveVaried(bench.scope);
    const before = await launchWirelens(bench);
    for (let n = 0; n < count; n++) {
      if (n > 0) await before.page.locator('[aria-label="Add a server"]').dispatchEvent('click');
      await untilShown(before.page, CONNECT_BOX);
      await before.page.locator(CONNECT_BOX).fill(`${origin}/mcp/${n}`);
      await before.page.keyboard.press('Enter');
      await untilShown(before.page, `not(${CONNECT_BOX})`);
    }
    await before.filterBox.fill(LISTS);
    await untilShown(before.page, listed(count));
    await before.quit();

    const { page, filterBox } = await launchWirelens(bench, { until: LOG_COUNT });
    await filterBox.fill(LISTS);
    await untilShown(page, listed(count));
    await pause();
    bench.note('time', await timeClick(page.getByRole('button', { name: 'Resume all' }), listed(2 * count)));
  },
});
