import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, nodeCommand, test } from './support';
import { call, connect, connectBox, field, goTo, logRows, openTool, pane, statusBar } from './support/actions';

const tabs = (page: Page) => page.getByRole('tablist', { name: 'Open tabs' }).getByRole('tab');

test('one tab follows the tree, and the others outlive a reload and a restart', async ({ app }) => {
  let page = await app.open();
  await connect(page, 'demo');
  await openTool(page, 'list_tasks');
  await openTool(page, 'add_task');
  await expect(tabs(page)).toHaveText(['add_task']);
  await goTo(page, 'Replay a Fixture');
  await goTo(page, 'Compose a Raw Message');
  await expect(pane(page, 'Composer')).toContainText('tools/list');
  await expect(logRows(page, 'tools/list')).toBeVisible();

  for (const reopen of [() => page.reload(), async () => (page = await app.restart())]) {
    await reopen();
    await expect(tabs(page)).toHaveText([/add_task/, /Replay/, /Compose/]);
    await expect(pane(page, 'Composer')).toBeVisible();
  }

  await page.keyboard.press('Shift+F7');
  await expect(pane(page, 'Replay')).toBeVisible();
  await page.keyboard.press('F4');
  await expect(pane(page, 'Tool')).toBeVisible();
  await tabs(page).last().locator('svg').last().click();
  await expect(tabs(page)).toHaveText(['add_task']);
});

test('the composer that version 0.1 left open comes back as a tab, with its draft', async ({ app }) => {
  const sample = readFileSync(join(import.meta.dirname, 'cases/format-1.wirelens'), 'utf8');
  const { server } = JSON.parse(sample.split('\n').find((line) => line.includes('"type":"connection"')) ?? '');
  const desk = JSON.stringify({
    selection: { serverId: server.id, composer: true },
    drafts: { [`${server.id}/composer`]: { values: JSON.stringify({ body: '{"method":"kept"}' }) } },
  });
  const file = join(app.home, 'earlier.wirelens');
  writeFileSync(file, `${sample}${JSON.stringify({ type: 'state', time: 0, connection: 0, state: { desk } })}\n`);
  await expect(pane(await app.open({ args: [file] }), 'Composer')).toContainText('kept');
});

test('F9 gives the focused pane the whole window, and a question brings the others back', async ({ app }) => {
  const page = await app.open();
  await connect(page, 'demo');
  await openTool(page, 'delete_task');
  const main = await page.getByRole('main').boundingBox();
  await page.getByRole('grid', { name: 'Wire log' }).press('F9');
  await expect.poll(() => pane(page, 'Wire').boundingBox()).toEqual(main);
  await expect(pane(page, 'Tool')).toBeHidden();
  await page.keyboard.press('F9');

  await field(page, 'task_id').press('F9');
  await expect(pane(page, 'Wire')).toBeHidden();
  await call(page, { task_id: 'T-1' });
  await expect(pane(page, 'Question')).toBeVisible();
  await expect(pane(page, 'Wire')).toBeVisible();

  await page.getByRole('grid', { name: 'Wire log' }).press('F9');
  await expect(pane(page, 'Question')).toBeHidden();
  await page.getByRole('button', { name: 'A server is waiting for your answer' }).click();
  await expect(pane(page, 'Question')).toBeVisible();
});

test('a call from an enlarged form shows its result', async ({ app }) => {
  const page = await app.open();
  await connect(page, 'demo');
  await openTool(page, 'add_task');
  await field(page, 'title').press('F9');
  await expect(pane(page, 'Wire')).toBeHidden();
  const result = await call(page, { title: 'Seen' });
  await expect(result).toContainText('T-4');
  await expect(result).toBeVisible();
});

test('a form has room beside 15 rows of the log, and a long description can be read to its end', async ({ app }) => {
  const script = join(app.home, 'server.mjs');
  const description = `${'Many words. '.repeat(200)}The end.`;
  const inputSchema = { type: 'object', properties: { text: { type: 'string', description } } };
  const tools = [{ name: 'wordy', description, inputSchema }];
  const result = JSON.stringify({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} }, tools });
  writeFileSync(
    script,
    `import { createInterface } from 'node:readline';
    for (let line = 0; line < 30; line++) console.error('line', line);
    for await (const line of createInterface({ input: process.stdin }))
      console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result: ${result} }));`,
  );
  const page = await app.open();
  await page.setViewportSize({ width: 1440, height: 900 });
  await connect(page, nodeCommand(script));
  await openTool(page, 'wordy');
  const form = pane(page, 'Tool');
  expect((await form.boundingBox())?.height).toBeGreaterThan(420);
  await expect(page.locator('[data-row]').nth(-15)).toBeInViewport({ ratio: 0.99 });

  await expect(form).not.toContainText('The end.');
  await form.getByRole('button', { name: 'Read on' }).first().click();
  await form.getByRole('button', { name: 'Read on' }).click();
  await expect(form.getByText('The end.')).toHaveCount(2);
});

test('two browser tabs show a session each, also after a reload', async ({ app, context, host }) => {
  test.skip(host === 'desktop', 'The desktop app has one window.');
  const first = await app.open();
  await connect(first, 'demo');
  await openTool(first, 'add_task');
  await field(first, 'title').fill('Of the first');

  const second = await context.newPage();
  await second.goto(first.url());
  await expect(statusBar(second)).toContainText('Connected');
  await goTo(second, 'Start an Empty Session');
  await expect(connectBox(second)).toBeVisible();
  await connect(second, nodeCommand('e2e/servers/moody-server.mjs'));

  await first.reload();
  await expect(field(first, 'title')).toHaveValue('Of the first');
  await expect(await call(first)).toContainText('T-4');
  await second.reload();
  await expect(second.getByRole('treeitem', { name: 'hang' })).toBeVisible();
  await expect(statusBar(second)).toContainText('Connected');
  await expect(logRows(second, 'add_task')).toHaveCount(0);
});
