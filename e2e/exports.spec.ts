import { readFile } from 'node:fs/promises';
import { CLI, expect, test } from './support';
import { call, logRows, openTool, pane } from './support/actions';

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

async function addTask(app, ...args) {
  const page = await app.open({ args });
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await openTool(page, 'add_task');
  await call(page, { title: 'Tag v1.2' });
  await expect(pane(page, 'Result')).toContainText('T-4');
  return page;
}

async function chooseForRow(page, item) {
  await logRows(page, 'add_task').click({ button: 'right' });
  await page.getByRole('menuitem', { name: item }).click();
}

test('a selection is previewed, copied and saved, and a format with nothing to hold says so', async ({ app }) => {
  const page = await addTask(app, '--server', 'demo');
  await chooseForRow(page, 'Export…');
  const dialog = page.getByRole('dialog', { name: 'Export' });
  await expect(dialog.getByRole('status')).toContainText('1 request.');
  await expect(dialog).toContainText('"wirelens": 1');

  await dialog.getByRole('tab', { name: 'HAR' }).click();
  await expect(dialog).toContainText('A HAR file holds HTTP traffic, and these rows have none.');
  await expect(dialog.getByRole('button', { name: 'Save…' })).toBeDisabled();

  await dialog.getByRole('tab', { name: 'pytest' }).click();
  await dialog.getByRole('button', { name: 'Copy' }).click();
  await expect.poll(() => clipboard(page)).toContain('await client.call_tool("add_task", {"title": "Tag v1.2"');

  await dialog.getByRole('tab', { name: 'Fixture' }).click();
  await dialog.getByLabel('Rows to export').selectOption('log');
  const download = page.waitForEvent('download');
  await dialog.getByRole('button', { name: 'Save…' }).click();
  const { exchanges } = JSON.parse(await readFile(await (await download).path(), 'utf8'));
  expect(exchanges.map(({ request }) => request.body.method)).toEqual(
    expect.arrayContaining(['tools/list', 'tools/call']),
  );
  await expect(dialog).toBeHidden();
});

test('no copy from the log holds the session id', async ({ app, servers }) => {
  const page = await addTask(app, await servers.node([CLI, 'demo', '--http', '0', '--stateful']));
  await chooseForRow(page, 'Copy as curl');
  await expect.poll(() => clipboard(page)).toMatch(/^session=\$\(curl .*"name":"add_task"/s);
  const copies = [await clipboard(page)];

  const details = pane(page, 'Row details');
  await details.getByRole('tab', { name: 'Headers' }).click();
  const [sessionId] = /[\da-f-]{36}/.exec(await pane(page, 'Request headers').innerText());
  for (const [tab, button] of [
    ['Headers', 'Copy: Request headers'],
    ['Raw', 'Copy: Sent'],
  ]) {
    await details.getByRole('tab', { name: tab }).click();
    await details.getByRole('button', { name: button }).click();
    await expect(details.getByRole('button', { name: 'Copied' })).toBeVisible();
    copies.push(await clipboard(page));
    expect(copies.at(-1)).toContain('Mcp-Session-Id: {{secret:session-id}}');
  }
  expect(copies.join()).not.toContain(sessionId);
});

test('a row opens in its form and serves as a mock, and the menus reach the commands', async ({ app }) => {
  const page = await addTask(app, '--server', 'demo');
  await openTool(page, 'list_tasks');
  await chooseForRow(page, 'Open in form');
  await expect(pane(page, 'Tool').getByLabel('title', { exact: true })).toHaveValue('Tag v1.2');

  await chooseForRow(page, 'Serve as mock');
  await expect(page.getByRole('dialog')).toContainText('http://127.0.0.1:');
  await page.keyboard.press('Escape');

  await page.getByRole('navigation', { name: 'Commands' }).getByRole('button', { name: 'File' }).click();
  await page.getByRole('menuitem', { name: 'Export the Log…' }).click();
  await expect(page.getByLabel('Rows to export')).toHaveValue('log');
});
