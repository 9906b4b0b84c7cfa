import { readFileSync } from 'node:fs';
import type { Page, Route } from '@playwright/test';
import { expect, nodeCommand, test } from './support';
import { connect, connectAnother, logRows, pane } from './support/actions';

const task = { id: 'T-77', title: 'Tag v1.2', priority: 'normal', status: 'open' };
const call = (name: string, args: object, result: object) => ({
  request: { body: { method: 'tools/call', params: { name, arguments: args } } },
  response: { body: { result } },
});
const FIXTURE = JSON.stringify([
  call(
    'add_task',
    { title: task.title },
    { content: [{ type: 'text', text: JSON.stringify(task) }], structuredContent: task },
  ),
  call('complete_task', { task_id: 'T-9' }, { isError: true, content: [{ type: 'text', text: 'No such task.' }] }),
  { request: { body: { method: 'ping' } }, response: { body: { result: {} } } },
]);

async function openReplay(page: Page) {
  await connect(page, 'demo');
  await page.keyboard.press('ControlOrMeta+Shift+H');
  const replay = pane(page, 'Replay');
  await expect(replay).toContainText('Drop a fixture here');
  return replay;
}

async function replayTasks(page) {
  const replay = await openReplay(page);
  const summary = replay.getByRole('status', { name: 'Replay summary' });
  await replay
    .getByLabel('Fixture file')
    .setInputFiles({ name: 'tasks.json', mimeType: 'application/json', buffer: Buffer.from(FIXTURE) });
  await replay.getByRole('button', { name: 'Replay', exact: true }).click();
  return { replay, summary };
}

test('a rule or an accepted answer makes a replay pass, and both are saved', async ({ app, host }) => {
  test.skip(host === 'desktop', 'Saving opens a native dialog.');
  const page = await app.open();
  const { replay, summary } = await replayTasks(page);
  await expect(summary).toContainText('1 passed2 differed');
  await expect(replay.locator('.monaco-diff-editor')).toContainText('T-77');

  const differences = replay.getByRole('list', { name: 'Differences' }).getByRole('listitem');
  await expect(differences).toHaveCount(2);
  await differences
    .filter({ hasText: '$.result.structuredContent.id' })
    .getByRole('button', { name: 'Type only' })
    .click();
  await expect(summary).toContainText('2 passed1 differed');
  await replay.getByRole('listbox').press('ArrowDown');
  await replay.getByRole('button', { name: 'Accept' }).click();
  await expect(summary).toContainText('2 passed1 accepted');

  const download = page.waitForEvent('download');
  await replay.getByRole('button', { name: 'Save fixture' }).click();
  const [added, failed] = JSON.parse(readFileSync(await (await download).path(), 'utf8'));
  expect(added.rules).toEqual({ typeOnly: ['$.result.structuredContent.id'] });
  expect(failed.response.body.result.content[0].text).toContain('There is no task T-9');

  await replay.getByRole('button', { name: 'Replay', exact: true }).click();
  await expect(summary).toContainText('3 passed');
  await replay.getByRole('button', { name: 'Show in the log' }).click();
  await expect(pane(page, 'Row details')).toContainText('Tag v1.2');
});

test('verdicts show only for the server that gave them', async ({ app, host }) => {
  test.skip(host === 'desktop', 'A file that the page makes up has no path.');
  const page = await app.open();
  const { replay, summary } = await replayTasks(page);
  await expect(summary).toContainText('1 passed2 differed');
  await connectAnother(page, nodeCommand('e2e/servers/moody-server.mjs'));
  await expect(page.getByRole('treeitem', { name: 'hang' })).toBeVisible();

  await page.keyboard.press('ControlOrMeta+Shift+H');
  await expect(replay.getByLabel('Server')).toHaveJSProperty('selectedIndex', 0);
  await expect(summary).toContainText('1 passed2 differed');
  await expect(replay.getByRole('list', { name: 'Differences' })).toBeVisible();
  await replay.getByLabel('Server').selectOption({ index: 1 });
  await expect(summary).toHaveText('3 exchanges');
  await expect(replay.getByRole('list', { name: 'Differences' })).toBeHidden();
});

test('a secret that is lacking is asked for, and a wrong one can be retyped', async ({ app, host }) => {
  test.skip(host === 'desktop', 'A file that the page makes up has no path.');
  const page = await app.open();
  const replay = await openReplay(page);
  const done = { id: '{{secret:task_key}}', title: 'Tag v1.2' };
  const exchange = call('complete_task', { task_id: done.id }, { structuredContent: done });
  const rules = { ignore: ['$.result.content', '$.result.structuredContent.*'] };
  const buffer = Buffer.from(JSON.stringify([{ ...exchange, rules }]));
  await replay.getByLabel('Fixture file').setInputFiles({ name: 'done.json', mimeType: 'application/json', buffer });
  await replay.getByRole('button', { name: 'Replay', exact: true }).click();
  await expect(replay).toContainText('The fixture needs a secret');
  const field = replay.getByLabel('task_key');
  await expect(field).toBeFocused();
  await expect(field).toHaveAttribute('type', 'password');

  const summary = replay.getByRole('status', { name: 'Replay summary' });
  await field.fill('wrong-8b7c6d5e');
  await field.press('Enter');
  await expect(summary).toContainText('1 differed');
  await expect(replay).not.toContainText('wrong-8b7c6d5e');
  await field.fill('T-1');
  await field.press('Enter');
  await expect(summary).toContainText('1 passed');
});

test('a dropped file that is broken names its line and column', async ({ app, host }) => {
  test.skip(host === 'desktop', 'A file that the page makes up has no path.');
  const page = await app.open();
  const replay = await openReplay(page);
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['[\n  {"request" 1}]'], 'broken.json'));
    return transfer;
  });
  await replay.getByText('Drop a fixture here').dispatchEvent('drop', { dataTransfer });
  await expect(replay.getByRole('alert')).toContainText(/broken.json: .*line 2, column 14/);
});

test('a fixture that is slow to open shows progress, and can be cancelled', async ({ app, host }) => {
  test.skip(host === 'desktop', 'The test holds up the upload, which only the browser host makes.');
  const page = await app.open();
  const replay = await openReplay(page);
  const choose = (name: string, text: string) =>
    replay.getByLabel('Fixture file').setInputFiles({ name, mimeType: 'application/json', buffer: Buffer.from(text) });
  const held = new Promise<Route>((hold) => void page.route('**/host/upload?name=slow*', hold));
  await choose('slow.json', '[]');
  await expect(replay.getByRole('progressbar', { name: 'Reading slow.json' })).toBeVisible();
  await replay.getByRole('button', { name: 'Cancel' }).click();
  await expect(replay.getByRole('progressbar')).toBeHidden();
  await Promise.all([page.waitForResponse('**/host/upload?name=slow*'), (await held).continue()]);

  await choose('tasks.json', FIXTURE);
  await expect(replay.getByRole('status', { name: 'Replay summary' })).toContainText('3 exchanges');
  await expect(replay).not.toContainText('was not opened');
});

test('a running replay can be found and stopped after a reload', async ({ app }) => {
  const page = await app.open();
  await connect(page, nodeCommand('e2e/servers/moody-server.mjs'));
  await page.keyboard.press('ControlOrMeta+Shift+H');
  const replay = pane(page, 'Replay');
  const buffer = Buffer.from(JSON.stringify([call('hang', {}, {})]));
  await replay.getByLabel('Fixture file').setInputFiles({ name: 'hang.json', mimeType: 'application/json', buffer });
  await replay.getByRole('button', { name: 'Replay', exact: true }).click();
  await expect(logRows(page, /hang.*pending/)).toHaveCount(1);

  await page.reload();
  await expect(replay).toContainText('hang.json');
  await expect(logRows(page, /hang.*pending/)).toContainText('replay tools/call');
  await page.keyboard.press('F4');
  await page.getByRole('button', { name: 'A replay is running' }).click();
  await expect(replay).toContainText('hang.json');
  await replay.getByRole('button', { name: 'Cancel' }).click();
  await expect(replay.getByRole('button', { name: 'Replay', exact: true })).toBeVisible();
  await page.keyboard.press('F4');
  await expect(page.getByText('A replay is running')).toBeHidden();
});
