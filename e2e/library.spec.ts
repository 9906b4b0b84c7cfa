import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { CLI, EVERYTHING, expect, nodeCommand, test } from './support';
import {
  call,
  connect,
  connectAnother,
  field,
  logRows,
  openTool,
  pane,
  statusBar,
  submitTarget,
} from './support/actions';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const savedServers = (page: Page) => pane(page, 'Saved servers').getByRole('button', { name: /^Open / });

const unfoldSavedServers = (page: Page) =>
  page.getByRole('button', { name: /^Saved servers/, expanded: false }).click();

async function choose(page: Page, name: string, item: string) {
  await button(page, `Manage ${name}`).click();
  await page.getByRole('menuitem', { name: item, exact: true }).click();
}

test('a picked file shows what is added and skipped, and adds nothing twice', async ({ app }) => {
  const page = await app.open();
  const dialog = page.getByRole('dialog');
  async function pick() {
    await page.getByRole('button', { name: 'Import servers' }).click();
    await dialog.locator('input[type=file]').setInputFiles('e2e/cases/configs/messy-types-and-values.json');
  }
  await pick();
  await expect(dialog).toContainText(
    /2 servers will be skipped.*socket.*"ws".*unfinished.*neither a command nor a URL/,
  );
  await dialog.getByRole('checkbox', { name: 'camel' }).uncheck();
  await button(page, 'Import 4 servers').click();
  await expect(savedServers(page)).toContainText(['dashed', 'numbers', 'plain', /switched off\s*disabled/]);
  await pick();
  await expect(dialog.getByText('already saved')).toHaveCount(4);
  await expect(button(page, 'Import 1 server')).toBeEnabled();
});

test('a mistake in pasted text is placed, and can be put right in the dialog', async ({ app }) => {
  const page = await app.open();
  await submitTarget(page, '"a": {\n  "command" "x" }');
  await expect(page.getByRole('alert')).toContainText('colon expected at line 2, column 13');
  await page.getByRole('textbox', { name: 'Configuration to import' }).fill('[mcp_servers.a]\ncommand = "x"');
  await button(page, 'Import 1 server').click();
  await expect(savedServers(page)).toHaveCount(1);
});

test('a server that was found is reviewed, asks for its input, and is not reviewed again', async ({ app }) => {
  const user = join(app.home, 'user');
  const started = join(app.home, 'started');
  const secret = 'made-up-7c1d9e3b';
  const args = [
    '--import',
    `data:text/javascript,import fs from "fs";fs.writeFileSync(process.env.STARTED,"")`,
    EVERYTHING,
  ];
  const env = { STARTED: started, REGION: '${env:WL_REGION}', GIVEN: '${input:pin}' };
  const inputs = [{ id: 'pin', description: 'From the admin page', password: true }];
  await mkdir(join(user, '.cursor'), { recursive: true });
  await writeFile(
    join(user, '.cursor/mcp.json'),
    JSON.stringify({ inputs, servers: { mine: { command: process.execPath, args, env } } }),
  );
  const page = await app.open({ env: { HOME: user, USERPROFILE: user, WL_REGION: 'eu-west' } });
  await page.getByRole('button', { name: 'Import servers' }).click();
  await page.getByRole('button', { name: /Cursor.*1 server/ }).click();
  await button(page, 'Import and connect').click();
  const asking = page.getByRole('form', { name: 'Before connecting' });
  await expect(asking).toContainText(/writeFileSync.*The variable WL_REGION.*Your value for pin/);
  expect(existsSync(started)).toBe(false);
  await expect(asking.getByLabel('pin')).toHaveAttribute('type', 'password');
  await asking.getByLabel('pin').fill(secret);
  await button(page, 'Trust and connect').click();
  await openTool(page, 'get-env');
  expect(existsSync(started)).toBe(true);
  await expect(await call(page)).toContainText(/"REGION": "eu-west"/);
  await expect(pane(page, 'Result')).toContainText('{{secret:pin}}');
  await app.restart({ env: { WL_REGION: 'eu-west' } });
  await unfoldSavedServers(app.page);
  await button(app.page, 'Open mine').click();
  await expect(button(app.page, 'Continue')).toBeVisible();
  for (const file of await readdir(app.home, { recursive: true, withFileTypes: true })) {
    if (file.isFile()) expect(await readFile(join(file.parentPath, file.name), 'utf8')).not.toContain(secret);
  }
});

test('a server is added, edited, duplicated, exported and deleted', async ({ app }) => {
  const page = await app.open({ env: { WIRELENS_SECRETS: 'file' } });
  await button(page, 'Settings before connecting').click();
  await expect(page.getByRole('dialog')).toContainText('a file that only you can read');
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('notes');
  await page.getByRole('textbox', { name: 'Command', exact: true }).fill('example-notes');
  await button(page, 'Add variable').click();
  await page.getByLabel('Name of variable 1').fill('API_KEY');
  await page.getByRole('textbox', { name: 'value of variable 1' }).fill('made-up-5e2a');
  await button(page, 'Save').click();
  await choose(page, 'notes', 'Duplicate');
  await choose(page, 'notes copy', 'Edit…');
  await button(page, 'Reveal value of variable 1').click();
  await expect(page.getByRole('textbox', { name: 'value of variable 1' })).toHaveValue('made-up-5e2a');
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('staging');
  await button(page, 'Save').click();
  await choose(page, 'staging', 'Export…');
  await page.getByLabel('Host to export for').selectOption('VS Code');
  await expect(page.getByLabel('Exported configuration')).toContainText('"API_KEY": "${env:API_KEY}"');
  await button(page, 'Done').click();
  await choose(page, 'staging', 'Delete…');
  await button(page, 'Cancel').click();
  await choose(page, 'notes', 'Delete…');
  await button(page, 'Delete').click();
  await expect(savedServers(page)).toHaveText([/staging/]);
});

test('a typed server is saved when asked, with its env file', async ({ app }) => {
  await writeFile(join(app.home, 'dev.env'), 'FROM_FILE=yes\n');
  const page = await app.open();
  await connect(page, nodeCommand(EVERYTHING, 'stdio'));
  await expect(pane(page, 'Saved servers')).toBeHidden();
  await button(page, 'Save').click();
  await unfoldSavedServers(page);
  await expect(savedServers(page)).toHaveCount(1);
  await button(page, 'Settings').click();
  await page.getByLabel('Env file').fill(join(app.home, 'dev.env'));
  await button(page, 'Save and connect').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.getByRole('combobox', { name: 'Filter the log' }).fill('Started');
  await expect(logRows(page, /Started/)).toHaveCount(2);
  await expect(statusBar(page)).toContainText('Connected');
  await openTool(page, 'get-env');
  await expect(await call(page)).toContainText('"FROM_FILE": "yes"');
});

test('a saved call runs in one keystroke after a restart, and on another server', async ({ app, servers }) => {
  let page = await app.open();
  await connect(page, nodeCommand(CLI, 'demo'));
  await openTool(page, 'add_task');
  await field(page, 'title').fill('Tag v1.2');
  await page.keyboard.press('ControlOrMeta+D');
  await page.getByLabel('Name of the call').fill('tag');
  await page.keyboard.press('Enter');
  await expect(button(page, 'Run tag')).toBeVisible();
  page = await app.restart();
  await expect(button(page, 'Run tag')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+1');
  await expect(pane(page, 'Result')).toContainText(/T-4.*Tag v1\.2/s);
  await connectAnother(page, await servers.demo());
  await expect(statusBar(page)).toContainText('Connected · Streamable HTTP');
  await button(page, 'Run tag').press('Shift+Enter');
  await expect(logRows(page, /tools\/call\s*add_task/)).toHaveCount(2);
  await expect(statusBar(page)).toContainText('Streamable HTTP');
  await expect(pane(page, 'Result')).toContainText('T-4');
});

test('a changed upload updates its server, a saved call follows it, and a value is retyped', async ({ app }) => {
  const page = await app.open();
  async function upload(STAGE: string) {
    const shop = { command: process.execPath, args: [EVERYTHING], env: { STAGE, REGION: '${input:region}' } };
    const buffer = Buffer.from(JSON.stringify({ servers: { shop } }));
    await page.locator('dialog input[type=file]').setInputFiles({ name: 'mcp.json', mimeType: 'text/plain', buffer });
  }
  const region = page.getByRole('form', { name: 'Before connecting' }).getByLabel('region');
  await page.getByRole('button', { name: 'Import servers' }).click();
  await upload('prod');
  await button(page, 'Import and connect').click();
  await region.fill('west');
  await button(page, 'Trust and connect').click();
  await openTool(page, 'get-env');
  await page.keyboard.press('ControlOrMeta+D');
  await page.getByLabel('Name of the call').fill('where');
  await page.keyboard.press('Enter');
  await choose(page, 'saved servers', 'Import Servers…');
  await upload('test');
  await expect(page.getByRole('checkbox', { name: 'Replace the saved shop' })).toBeChecked();
  await button(page, 'Import 1 server').click();
  await expect(page.getByText('The saved settings of shop have changed').first()).toBeVisible();
  await unfoldSavedServers(page);
  await expect(savedServers(page)).toHaveCount(1);
  await button(page, 'Run where').click();
  await region.fill('esat');
  await button(page, 'Trust and connect').click();
  await expect(pane(page, 'Result')).toContainText('"STAGE": "test"');
  await page.keyboard.press('ControlOrMeta+K');
  await page.keyboard.type('Retype Values');
  await page.keyboard.press('Enter');
  await expect(region).toHaveValue('esat');
  await region.fill('east');
  await button(page, 'Continue').click();
  await button(page, 'Run where').click();
  await expect(pane(page, 'Result')).toContainText('"REGION": "east"');
});
