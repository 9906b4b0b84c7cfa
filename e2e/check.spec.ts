import { fileURLToPath } from 'node:url';
import { expect, nodeCommand, test } from './support';
import { connect, pane, statusBar } from './support/actions';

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

  await page.keyboard.press('Escape');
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
  await check.getByRole('button', { name: 'Cancel' }).click();
  await expect(check.getByRole('status')).toContainText('Cancelled');

  await page.getByRole('treeitem', { name: 'first', exact: true }).click();
  await expect(check).toBeHidden();
  await expect(pane(page, 'Tool')).toBeVisible();
});
