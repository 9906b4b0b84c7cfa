import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import { EVERYTHING, expect, test } from './support';

const serverFile = (name: string) => fileURLToPath(new URL(`servers/${name}-server.mjs`, import.meta.url));
const overStdio = (name: string) => ({ args: ['--', process.execPath, serverFile(name)] });

function logOn(page: Page) {
  const grid = page.getByRole('grid', { name: 'Wire log' });
  const details = page.getByRole('region', { name: 'Row details' });
  const rows = grid.locator('[data-row]');
  return {
    grid,
    details,
    rows,
    row: (hasText: string | RegExp) => rows.filter({ hasText }),
    selected: grid.getByRole('row', { selected: true }),
    filter: page.getByRole('combobox', { name: 'Filter the log' }),
    count: page.getByTestId('log-count'),
    part: (name: string) => details.getByRole('region', { name, exact: true }),
    showTab: (name: string) => details.getByRole('tab', { name }).click(),
    async call(tool: string, fields: Record<string, string | number> = {}) {
      await page.getByRole('treeitem', { name: tool }).click();
      for (const [name, value] of Object.entries(fields)) await page.getByLabel(name, { exact: true }).fill(`${value}`);
      await page.getByRole('button', { name: 'Call', exact: true }).click();
    },
  };
}

async function flood(page: Page, count: number) {
  const log = logOn(page);
  await log.call('flood', { count });
  await expect(log.row(`event-${count}-end`)).toBeVisible({ timeout: 40_000 });
  return log;
}

const ROW_PIXELS = 20;

test('the list follows its tail until the wheel leaves it, and counts what came since', async ({ app }) => {
  const page = await app.open(overStdio('load'));
  const log = await flood(page, 200);
  await log.grid.hover();
  await page.mouse.wheel(0, -10 * ROW_PIXELS);
  await expect(log.rows.last()).toContainText('event-190-end');

  await log.call('flood', { count: 50 });
  const back = page.getByRole('button', { name: '51 new rows' });
  await expect(back).toBeVisible();
  await expect(log.rows.last()).toContainText('event-190-end');
  await back.click();
  await expect(log.rows.last()).toContainText('event-50-end');
  await flood(page, 30);
});

test('the filter completes, counts, explains a mistake and keeps the last good filter', async ({ app }) => {
  const page = await app.open(overStdio('load'));
  const log = await flood(page, 30);
  await log.filter.pressSequentially('me');
  await log.filter.press('Tab');
  await log.filter.pressSequentially('mess');
  await page.getByRole('option', { name: 'method:notifications/message' }).click();
  await expect(log.filter).toHaveValue('method:notifications/message ');
  await expect(log.count).toHaveText(/^30 of \d+ rows$/);

  await log.filter.fill('EVENT-2 -event-2-end');
  await expect(log.rows).toHaveCount(10);
  await log.filter.fill('dur:slow');
  await expect(log.filter).toHaveAccessibleDescription(/"dur:slow" is not a filter/);
  await expect(log.rows).toHaveCount(10);

  await log.filter.fill('no-such-text');
  await page.getByRole('button', { name: /^Show all/ }).click();
  await page.getByRole('button', { name: 'Only tool calls' }).click();
  await expect(log.rows).toHaveText([/tools\/call flood/]);
  await log.rows.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Filter by this name' }).click();
  await expect(log.filter).toHaveValue('name:flood');
});

test('the filter’s suggestions follow the keys, and Escape closes them before it clears', async ({ app }) => {
  const page = await app.open(overStdio('load'));
  const { filter } = await flood(page, 3);
  const terms = page.getByRole('listbox', { name: 'Filter terms' });
  const highlighted = terms.getByRole('option', { selected: true });
  await page.keyboard.press('ControlOrMeta+Shift+F');
  await expect(filter).toBeFocused();
  await page.keyboard.type('meth');
  await filter.press('ArrowDown');
  await expect(highlighted).toContainText('method:');
  await filter.press('Enter');
  await expect(filter).toHaveValue('method:');
  await expect(terms).toContainText('method:tools/call');
  await expect(highlighted).toHaveCount(0);

  await filter.press('ArrowUp');
  const last = await terms.locator('code').last().innerText();
  await filter.press('Tab');
  await expect(filter).toHaveValue(`${last} `);
  await expect(terms).toBeHidden();

  await page.keyboard.type('i');
  await expect(filter).toHaveAttribute('aria-expanded', 'true');
  await filter.press('ArrowDown');
  await filter.press('Tab');
  await expect(filter).toHaveValue(new RegExp(`^${last} i\\w+:$`));
  await expect(highlighted).toHaveCount(0);
  await filter.fill('is:');
  await filter.press('Escape');
  await expect(terms).toBeHidden();
  await expect(filter).toHaveValue('is:');
  await filter.press('Escape');
  await expect(filter).toHaveValue('');

  await filter.press('ArrowDown');
  await expect(terms).toBeVisible();
  await page.keyboard.type('x');
  await page.getByRole('button', { name: 'Clear the filter' }).click();
  await expect(filter).toHaveValue('');
  await expect(filter).toBeFocused();
});

test('keys and clicks select rows, and copying takes only those under the filter', async ({ app }) => {
  const page = await app.open(overStdio('load'));
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const log = await flood(page, 40);
  await log.filter.fill('5-end');
  await expect(log.rows).toHaveCount(4);
  await log.grid.press('End');
  for (let step = 0; step < 3; step++) await page.keyboard.press('Shift+ArrowUp');
  await expect(log.selected).toHaveCount(4);
  await expect(log.grid).toHaveAttribute('aria-activedescendant', (await log.rows.first().getAttribute('id')) ?? '');
  await log.row('event-15-end').click({ modifiers: ['ControlOrMeta'] });
  await page.keyboard.press('ControlOrMeta+c');
  await expect(page.getByText('Copied 3 messages')).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied.split('\n').map((line) => JSON.parse(line).params.data.n)).toEqual([5, 25, 35]);
});

test('errors, stderr and stray output read as what they are, and digits survive', async ({ app }) => {
  const log = logOn(await app.open(overStdio('log')));
  await log.call('fail');
  await expect(log.row('tools/call fail')).toContainText('isError');
  await log.call('mutter');
  await expect(log.row('\\u001b[31mwarned').getByRole('gridcell', { name: 'Standard error' })).toBeVisible();
  await expect(log.row('a stray print').getByRole('gridcell', { name: 'Not JSON-RPC' })).toBeVisible();
  await log.row('tools/call mutter').click();
  await expect(log.part('Response')).toContainText('"serial": 9007199254740993');
  await log.showTab('Raw');
  await expect(log.part('Received')).toContainText('"serial":9007199254740993');
});

test('the details of a pending call fill in when it is answered', async ({ app }) => {
  const log = logOn(await app.open(overStdio('log')));
  await log.call('hold');
  await log.row('tools/call hold').click();
  await expect(log.details).toContainText('Waiting for the response');
  await log.call('release');
  await expect(log.part('Response')).toContainText('RELEASED');
  await expect(log.selected).toHaveText([/tools\/call hold/]);
});

test('the log outlasts a crash and a reload', async ({ app }) => {
  const page = await app.open(overStdio('log'));
  const log = logOn(page);
  await log.call('crash');
  await expect(log.row('tools/call crash')).toContainText('failed');
  await expect(log.row('last words').first()).toBeVisible();
  await expect(log.row(/exit.*\b3\b/).first()).toBeVisible();
  const before = await log.rows.allTextContents();
  await page.reload();
  await expect(log.rows).toHaveText(before);
  await log.row('tools/call crash').click();
  await expect(log.details.getByRole('alert')).toContainText('3');
});

test('the log outlasts a disconnect', async ({ app }) => {
  const page = await app.open(overStdio('load'));
  const log = logOn(page);
  await log.call('echo', { message: 'kept' });
  await expect(log.row('tools/call echo')).toContainText('ok');
  await page.getByRole('button', { name: /^Actions for/ }).click();
  await page.getByRole('menuitem', { name: 'Disconnect' }).click();
  await expect(log.row(/exit/).first()).toBeVisible();
  await log.row('tools/call echo').click();
  await expect(log.part('Response')).toContainText('ECHO kept');
});

test('headers are explained and decoded, and a secret shows only when asked for', async ({ app, servers }) => {
  const secret = 'tok-4f9a1c7e5b3d';
  const headers = [`Authorization: Bearer ${secret}`, 'Mcp-Param-Text: =?base64?IHBhZGRlZCA=?='];
  const log = logOn(await app.open({ args: [await servers.demo(), ...headers.flatMap((line) => ['--header', line])] }));
  await log.call('list_tasks');
  await log.row('tools/call list_tasks').click();
  await log.showTab('Headers');
  const sent = log.part('Request headers');
  await expect(sent).toContainText('POST /mcp HTTP/1.1');
  await expect(sent).toContainText(/mcp-name\s*list_tasks\s*Repeats the body's params.name/i);
  await expect(sent.getByTitle('Decoded from Base64')).toHaveText('padded');
  await expect(log.part('Response headers')).toContainText('HTTP/1.1 200');
  await expect(sent).not.toContainText(secret);
  await sent.getByRole('button', { name: /^Reveal/ }).click();
  await expect(sent).toContainText(secret);
});

test("a stream's events are paged, and lead to their rows through a filter", async ({ app, servers }) => {
  const page = await app.open({ args: [await servers.node([serverFile('load'), '--http', '0'])] });
  const log = await flood(page, 120);
  await log.filter.fill('name:flood');
  await expect(log.rows).toHaveCount(1);
  await log.rows.click();
  await log.showTab('Events');
  await expect(log.details).toContainText('1–50 of 121');
  await log.details.getByRole('button', { name: 'Later events' }).click();
  await log.details.getByRole('listitem').filter({ hasText: 'event-60-end' }).getByRole('button').click();
  await expect(log.filter).toHaveValue('');
  await expect(log.selected).toContainText('event-60-end');
  await expect(log.selected).toBeInViewport();
  await log.selected.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Filter by this call' }).click();
  await expect(log.count).toHaveText(/^121 of/);
});

test('a response too large to show says so, and is saved whole', async ({ app, host }) => {
  test.skip(host === 'desktop', 'The desktop asks in a native dialog, which Playwright cannot drive.');
  const page = await app.open(overStdio('load'));
  const log = logOn(page);
  await log.call('big', { megabytes: 3 });
  await log.row('tools/call big').click();
  await expect(log.part('Response')).toContainText('Only the start is shown');
  const download = page.waitForEvent('download');
  await log.part('Response').getByRole('button', { name: 'Save all' }).click();
  const saved = JSON.parse(await readFile(await (await download).path(), 'utf8'));
  expect(saved.result.structuredContent.rows).toHaveLength(31_500);
});

// The larger count is past the height of the spacer, where a pixel of the scroll bar is more than a pixel of rows.
for (const [count, deviceScaleFactor] of [
  [100_000, 1],
  [200_000, 2],
] as const) {
  test.describe(`at ${deviceScaleFactor}x`, () => {
    test.use({ deviceScaleFactor });

    test(`all of a flood of ${count} can be reached`, async ({ app }) => {
      const page = await app.open(overStdio('load'));
      const log = await flood(page, count);
      const expectSelected = async (n: number) => {
        await expect(log.selected).toContainText(`event-${n}-end`);
        await expect(log.selected).toBeInViewport({ ratio: 0.9 });
        await expect(log.part('Notification')).toContainText(`event-${n}-end`);
      };
      await log.filter.fill('method:notifications/message');
      await expect(log.grid).toHaveAttribute('aria-rowcount', `${count + 1}`);
      await log.grid.press('Home');
      await expectSelected(1);

      // Under an emulated scale, the deltas of `mouse.wheel` arrive divided by it.
      await log.grid.dispatchEvent('wheel', { deltaY: (count / 2) * ROW_PIXELS });
      await expect(log.rows.first()).toContainText(`event-${count / 2 + 1}-end`);
      await log.rows.first().click();
      await log.grid.press('ArrowUp');
      await expectSelected(count / 2);

      await log.grid.evaluate((grid) => grid.scrollTo(0, (grid.scrollHeight - grid.clientHeight) / 4));
      await expect(log.row(`event-${count / 4}-end`)).toBeVisible();
      await log.grid.press('End');
      await expectSelected(count);

      await log.filter.fill('event-77777-end');
      await expect(log.rows).toHaveCount(1);
      await log.rows.click();
      await log.filter.fill('');
      await expect(log.row('event-77778-end')).toBeVisible();
      await expectSelected(77_777);
    });
  });
}

test('a row that is half scrolled out stays under the headings', async ({ app }) => {
  const page = await app.open({ args: ['--', process.execPath, EVERYTHING, 'stdio'] });
  await page.setViewportSize({ width: 1024, height: 660 });
  const { grid, row } = logOn(page);
  await expect(row('roots/list')).toBeVisible();
  const heading = grid.getByRole('columnheader', { name: 'Message' });
  const stack = await heading.evaluate((cell) => {
    const { x } = cell.getBoundingClientRect();
    const { bottom } = cell.parentElement.getBoundingClientRect();
    return document.elementsFromPoint(x + 1, bottom - 1).flatMap((each) => each.getAttribute('aria-rowindex') ?? []);
  });
  expect(stack).toHaveLength(2);
  expect(stack[0]).toBe('1');
});
