import { expect, test } from './support';
import { call, connect, logRows, openTool, statusBar } from './support/actions';

const answers = (url: string) =>
  fetch(url).then(
    () => true,
    () => false,
  );

test('a row becomes a mock, which can be called and stopped, and ends with the app', async ({ app }) => {
  const page = await app.open();
  await connect(page, 'demo');
  await openTool(page, 'add_task');
  await expect(await call(page, { title: 'Buy milk' })).toContainText('Buy milk');
  const dialog = page.getByRole('dialog', { name: 'Running mocks' });
  async function startMock(running: number) {
    await logRows(page, 'add_task').first().click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Serve as mock' }).click();
    await expect(dialog.getByRole('listitem')).toHaveCount(running);
    await expect(dialog).toContainText('1 exchange · add_task');
    return dialog.locator('code').first().innerText();
  }

  const url = await startMock(1);
  await dialog.getByRole('button', { name: 'Connect' }).click();
  await expect(statusBar(page)).toContainText('Streamable HTTP');
  await expect(page.getByRole('treeitem', { name: 'add_task', exact: true })).toHaveCount(2);
  await openTool(page, 'add_task');
  await expect(await call(page, { title: 'Buy silk' })).toContainText('The nearest recorded request');
  await expect(await call(page, { title: 'Buy milk' })).toContainText('T-');

  const second = await startMock(2);
  await dialog.getByRole('listitem').filter({ hasText: url }).getByRole('button', { name: 'Stop' }).click();
  await expect(dialog.getByRole('listitem')).toHaveCount(1);
  expect(await answers(url)).toBe(false);
  expect(await answers(second)).toBe(true);
  await app.quit();
  expect(await answers(second)).toBe(false);
});
