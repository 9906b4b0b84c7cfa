import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Locator, Page } from '@playwright/test';
import { CLI, expect, nodeCommand, test } from './support';
import { call, connect, field, goTo, inspectResult, openTool, pane } from './support/actions';
import type { App } from './support/app';

const FILESYSTEM = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'));
// In two pieces, so that no scanner takes it for a real one.
const TOKEN = ['ghp', 'u7Kd92LmQx4Tz8Rb1Vn6Yc3Hs5Wf0Jp2Ae9G'].join('_');
const TICKET = 'Zk3Pq8Xv1Nb6Tr4Yh9Dc2Gs7Fj5Mw8Lm';

const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });
const valueRow = (page: Page, text: string) => pane(page, 'Secrets').getByRole('row').filter({ hasText: text });
const preview = (page: Page) => page.locator('[data-editor="Preview"] .view-lines');

async function readSecrets(app: App) {
  const folder = join(app.home, 'files');
  const path = join(folder, 'notes.txt');
  await mkdir(folder);
  await writeFile(path, `GITHUB_TOKEN=${TOKEN}\nticket ${TICKET}\n`);
  const page = await app.open();
  await connect(page, nodeCommand(FILESYSTEM, folder));
  await openTool(page, 'read_text_file');
  await expect(await call(page, { path })).toContainText(TICKET);
  return page;
}

/** Only the call, in a tall window, since the preview draws no more than the lines in view. */
async function exportCall(page: Page) {
  await page.setViewportSize({ width: 1440, height: 2400 });
  await inspectResult(page, 'Message');
  await goTo(page, 'Export the Log');
  await page.getByLabel('Rows to export').selectOption('selection');
  await expect(page.getByRole('dialog').getByRole('status').last()).toContainText('1 request.');
}

async function copiedBy(page: Page, action: () => Promise<void>) {
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText('nothing yet'));
  await action();
  await expect.poll(clipboard).not.toMatch(/^(nothing yet)?$/);
  return clipboard();
}

const copiedByKeys = (page: Page, keys = 'ControlOrMeta+c') => copiedBy(page, () => page.keyboard.press(keys));

async function selectAllIn(editor: Locator) {
  await editor.getByRole('code').click();
  await editor.page().keyboard.press('ControlOrMeta+a');
}

async function savedBy(page: Page, action: () => Promise<void>) {
  const download = page.waitForEvent('download');
  await action();
  return readFile(await (await download).path(), 'utf8');
}

/** The result, by each way that it can leave. */
async function allThatLeaves(page: Page) {
  const result = pane(page, 'Result');
  const copyButton = await copiedBy(page, () => button(result, 'Copy the text').click());
  await result.getByText('GITHUB_TOKEN=').first().selectText();
  const selection = await copiedByKeys(page);
  await exportCall(page);
  const exported = await savedBy(page, () => button(page, 'Save…').click());
  await expect(page.getByRole('dialog')).toBeHidden();
  await goTo(page, 'Save the Session As');
  await expect(valueRow(page, 'GITHUB_TOKEN')).toBeVisible();
  const session = await savedBy(page, () => page.keyboard.press('Enter'));
  return Object.entries({ copyButton, selection, exported, session });
}

async function expectBothMasked(page: Page) {
  for (const [way, text] of await allThatLeaves(page)) {
    expect(text, way).toContain('ticket {{secret:');
    expect(text, way).not.toContain(TICKET);
    expect(text, way).not.toContain(TOKEN);
  }
}

test.skip(({ host }) => host === 'desktop', 'The native save dialog cannot be driven, nor the clipboard read.');

test('a doubtful value that is masked everywhere leaves by no way, also after a restart', async ({ app }) => {
  const page = await readSecrets(app);
  await exportCall(page);
  await expect(pane(page, 'Secrets')).toContainText('1 value masked, 1 doubtful value stays');
  await expect(valueRow(page, 'GITHUB_TOKEN')).toContainText('Masked');
  await expect(preview(page)).toContainText(TICKET);

  await button(valueRow(page, 'Doubtful'), 'Mask everywhere').dblclick();
  await expect(pane(page, 'Secrets')).toContainText('2 values masked');
  await expect(pane(page, 'Secrets').getByRole('row').nth(1)).toBeFocused();
  await expect(preview(page)).not.toContainText(TICKET);
  await page.keyboard.press('Escape');

  await expectBothMasked(page);
  await expectBothMasked(await app.restart());
});

test('a masked value that is no secret comes back', async ({ app }) => {
  const page = await readSecrets(app);
  await exportCall(page);
  await expect(preview(page)).toContainText('{{secret:GITHUB_TOKEN}}');
  await button(valueRow(page, 'GITHUB_TOKEN'), 'Not a secret').click();
  await expect(valueRow(page, 'GITHUB_TOKEN')).toContainText('Plain');
  await expect(preview(page)).toContainText(TOKEN);
  await page.keyboard.press('Escape');
  for (const [way, text] of await allThatLeaves(page)) expect(text, way).toContain(TOKEN);
});

test('the keys copy a session id from what the person types, and from nowhere else', async ({ app, servers }) => {
  const page = await app.open({ args: [await servers.node([CLI, 'demo', '--http', '0', '--stateful'])] });
  await openTool(page, 'add_task');
  await expect(await call(page, { title: 'Tag v1.2' })).toContainText('T-4');
  const details = await inspectResult(page, 'Headers');
  const header = pane(page, 'Request headers').getByText(/[\da-f-]{36}/);
  const [sessionId = ''] = /[\da-f-]{36}/.exec(await header.innerText()) ?? [];
  await header.selectText();
  expect(await copiedByKeys(page)).toContain('{{secret:session-id}}');

  await details.getByRole('tab', { name: 'Raw' }).click();
  await selectAllIn(details.locator('[data-editor]').first());
  for (const keys of ['ControlOrMeta+c', 'ControlOrMeta+x'])
    expect(await copiedByKeys(page, keys)).toContain('Mcp-Session-Id: {{secret:session-id}}');

  await field(page, 'title').fill(sessionId);
  await field(page, 'title').selectText();
  expect(await copiedByKeys(page)).toBe(sessionId);
  await pane(page, 'Tool').getByRole('tab', { name: 'JSON' }).click();
  await selectAllIn(pane(page, 'Tool'));
  expect(await copiedByKeys(page)).toContain(sessionId);
});

test('a drag takes what the person types, and no other text', async ({ app, servers }) => {
  const page = await app.open({ args: [await servers.demo()] });
  await openTool(page, 'add_task');
  const result = await call(page, { title: 'Tag the release of this week' });
  const refused = await page.evaluateHandle(() => {
    const drags: boolean[] = [];
    addEventListener('dragstart', (event) => drags.push(event.defaultPrevented));
    return drags;
  });
  for (const text of [result.getByText(/Tag the release/).first(), field(page, 'title')]) {
    await text.selectText();
    await text.dragTo(pane(page, 'Tool').getByRole('heading').first(), { sourcePosition: { x: 30, y: 10 } });
  }
  expect(await refused.jsonValue()).toEqual([true, false]);
});
