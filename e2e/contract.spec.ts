import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, nodeCommand, test } from './support';
import { connect, connectAnother, logRows, pane } from './support/actions';

const toolsWith = (minLength: number) => [
  { name: 'add', inputSchema: { type: 'object', properties: { title: { type: 'string', minLength } } } },
];

/** A server that lists whatever a file holds when it is asked. */
const SERVER = `
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
for await (const line of createInterface({ input: process.stdin })) {
  const tools = JSON.parse(readFileSync(process.argv[2], 'utf8'));
  const result = { supportedVersions: ['2026-07-28'], capabilities: { tools: {} }, tools };
  console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result }));
}`;

test('compares tools with the connection before, another server and a file, and saves them', async ({ app, host }) => {
  const [script, tools, saved] = ['server.mjs', 'tools.json', 'saved.json'].map((name) => join(app.home, name));
  writeFileSync(script, SERVER);
  writeFileSync(tools, JSON.stringify(toolsWith(1)));
  const page = await app.open();
  await connect(page, 'demo');
  await connectAnother(page, nodeCommand(script, tools));
  await expect(page.getByRole('treeitem', { name: 'add', exact: true })).toBeVisible();
  const comparison = pane(page, 'Compare the tools');
  await page.keyboard.press('ControlOrMeta+Shift+D');
  await expect(comparison).toContainText('This is the first connection');
  await page.keyboard.press('F4');

  writeFileSync(tools, JSON.stringify(toolsWith(3)));
  await page.keyboard.press('ControlOrMeta+Shift+Enter');
  await expect(logRows(page, 'tools/list')).toHaveCount(3);
  await page.keyboard.press('ControlOrMeta+Shift+D');
  await expect(comparison.getByRole('radio')).toHaveAccessibleName(
    'breaking add Input "title" has its minLength changed from 1 to 3.',
  );
  await expect(comparison.locator('.monaco-diff-editor')).toContainText('"minLength": 3');

  await comparison.getByLabel('Changes since').selectOption({ index: 1 });
  await comparison.getByText('list_tasks The tool was removed.').click();
  await expect(comparison.locator('.monaco-diff-editor')).toContainText('List tasks');

  const pick = async (text: string) => {
    writeFileSync(saved, text);
    await comparison.locator('input[type=file]').setInputFiles(saved);
  };
  await pick('[\n  oops');
  await expect(comparison.getByRole('alert')).toContainText(
    'saved.json is not valid JSON: invalid symbol at line 2, column 3',
  );
  await pick(JSON.stringify({ tools: toolsWith(3) }));
  await expect(comparison).toContainText('No changes in 1 tool');
  await page.keyboard.press('F7');
  await expect(comparison).toBeHidden();
  await page.keyboard.press('Shift+F7');
  await expect(comparison).toContainText('No changes in 1 tool');

  // The native save dialog cannot be driven.
  if (host === 'desktop') return;
  const download = page.waitForEvent('download');
  await comparison.getByRole('button', { name: 'Save as a contract…' }).click();
  expect(JSON.parse(readFileSync(await (await download).path(), 'utf8'))).toEqual(toolsWith(3));
});
