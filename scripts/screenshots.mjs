// Regenerates assets/screenshot-*.png from the built app: `npm run screenshots`.
import { mkdtemp, rm } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium, expect } from '@playwright/test';
import { runnerImport } from 'vite';

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
/** Vite reads the tests' TypeScript, which Node 20 cannot. */
const support = async (name) => (await runnerImport(fromRoot(`e2e/support/${name}.ts`))).module;

const { call, field, inspectResult, openTool, pane, submitTarget } = await support('actions');
const { ensureBrowser } = await support('browser');
const { CLI, startDemoHttp, startListener } = await support('processes');

const home = await mkdtemp(join(tmpdir(), 'wirelens-screenshots-'));

async function shoot(page, name) {
  await page.mouse.move(0, 0);
  for (const path of [fromRoot(''), homedir(), home]) await expect(page.locator('body')).not.toContainText(path);
  await page.screenshot({ path: fromRoot(`assets/screenshot-${name}.png`) });
}

const demo = await startDemoHttp();
const app = await startListener([CLI, '--browser', '--no-open'], { WIRELENS_HOME: home });
const browser = await chromium.launch({ executablePath: ensureBrowser() });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 2 });
  await page.goto(app.url);
  await submitTarget(page, JSON.stringify({ tasks: { url: demo.url } }));
  await page.getByRole('button', { name: 'Import and connect' }).click();
  await page.getByRole('button', { name: 'Trust and connect' }).click();
  await page.getByRole('button', { name: 'Add a server' }).click();
  const memory = { command: 'node', args: ['node_modules/@modelcontextprotocol/server-memory/dist/index.js'] };
  await submitTarget(page, JSON.stringify({ memory }));
  await page.getByRole('button', { name: 'Import and connect' }).click();
  await page.getByRole('button', { name: 'Trust and connect' }).click();
  for (const [tool, fields, words] of [
    ['read_graph', {}, 'entities'],
    ['list_tasks', {}, 'T-1'],
    ['complete_task', { task_id: 'T-9' }, 'isError'],
  ]) {
    await openTool(page, tool);
    await expect(await call(page, fields)).toContainText(words);
  }
  await openTool(page, 'add_task');
  await field(page, 'priority').selectOption({ label: 'high' });
  await expect(await call(page, { title: 'Tag v1.2 and write the release notes' })).toContainText('T-4');
  await pane(page, 'Result').getByRole('tab', { name: 'Structured' }).click();
  await expect(await inspectResult(page, 'Headers')).toContainText(/mcp-name/i);
  await shoot(page, 'light');
  await page.emulateMedia({ colorScheme: 'dark' });
  await shoot(page, 'dark');

  await page.emulateMedia({ colorScheme: 'light' });
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Go to anything' }).fill('task');
  await shoot(page, 'palette');
} finally {
  await Promise.all([browser.close(), app.stop(), demo.stop()]);
  await rm(home, { recursive: true, force: true });
}
