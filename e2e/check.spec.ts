import { fileURLToPath } from 'node:url';
import { expect, nodeCommand, test } from './support';
import { connect, logRows, pane, statusBar } from './support/actions';

const PROBED = fileURLToPath(new URL('./servers/probed-server.mjs', import.meta.url));

test('a check finds the faults of server-everything, and each leads to its exchange', async ({ app, servers }) => {
  const page = await app.open();
  await connect(page, await servers.everything('streamableHttp'));
  await page.getByRole('button', { name: 'Check', exact: true }).click();
  const check = pane(page, 'Check');
  const result = (text: string) => check.getByRole('listitem').filter({ hasText: text });
  await expect(check.getByRole('status')).toContainText('2 MUST broken');
  await expect(result('session-ended-status')).toContainText(/got HTTP 400.*Fix:.*404/);
  await expect(result('Deployment')).toContainText('sticky routing');

  await result('http-origin-unchecked').getByRole('button', { name: 'Show in the log' }).click();
  const details = pane(page, 'Row details');
  await details.getByRole('tab', { name: 'Headers' }).click();
  await expect(details).toContainText('https://wirelens-check.invalid');
  await expect(result('http-origin-unchecked')).toBeInViewport();

  const origin = check.getByRole('textbox', { name: 'Origin of a browser client' });
  await origin.fill('app.example');
  await origin.press('Enter');
  await expect(check.getByRole('alert')).toContainText('not the origin of a page');
  await origin.fill('https://app.example');
  await origin.press('Enter');
  await expect(result('Browser client')).toContainText('A page at https://app.example would work');

  await page.keyboard.press('F4');
  await expect(pane(page, 'Server')).toBeVisible();
  await expect(statusBar(page)).toContainText('Connected');
});

test('a check shows its progress, and can be cancelled', async ({ app }) => {
  const page = await app.open();
  await connect(page, nodeCommand(PROBED, 'ignores'));
  await page.getByRole('button', { name: 'Check', exact: true }).click();
  const check = pane(page, 'Check');
  await expect(check).toContainText('An unknown prompt gets error -32602');
  await expect(check).not.toContainText('ping-not-answered');
  await expect(check.getByRole('progressbar')).toBeVisible();

  await page.getByRole('treeitem', { name: 'first', exact: true }).click();
  await expect(pane(page, 'Tool')).toBeVisible();
  await page.getByRole('tab', { name: /^Check/ }).click();
  await check.getByRole('button', { name: 'Cancel' }).click();
  await expect(check.getByRole('status')).toContainText('Cancelled');
});

test('a check’s report outlives a reload, and its rows are marked and left out of an export', async ({ app }) => {
  const page = await app.open();
  await connect(page, 'demo');
  await page.getByRole('button', { name: 'Check', exact: true }).click();
  const status = pane(page, 'Check').getByRole('status');
  await expect(status).toContainText('passed');
  const summary = await status.textContent();
  await page.reload();
  await expect(status).toHaveText(summary ?? '');

  await logRows(page, /check tools\/call/)
    .last()
    .click();
  await expect(pane(page, 'Row details')).toContainText('· check');
  await page.keyboard.press('ControlOrMeta+Shift+X');
  const dialog = page.getByRole('dialog', { name: 'Export' });
  await expect(dialog).toContainText(/Leaves out \d+ rows of checks and replays/);
  const probes = /Leaves out (\d+)/.exec((await dialog.textContent()) ?? '')?.[1];
  await page.keyboard.press('Escape');
  await page.getByRole('combobox', { name: 'Filter the log' }).fill('origin:check ');
  await expect(page.getByTestId('log-count')).toContainText(`${probes} of`);
  await page.keyboard.press('ControlOrMeta+Shift+X');
  await expect(dialog.getByRole('option', { selected: true })).toHaveText(`The filter’s ${probes} rows`);
  await expect(dialog).not.toContainText('Leaves out');
});
