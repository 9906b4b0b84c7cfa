import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, nodeCommand, test } from './support';
import { call, connect, goTo, logRows, openTool, pane, statusBar } from './support/actions';
import type { App } from './support/app';

const LOAD = join(import.meta.dirname, 'servers/load-server.mjs');

const filterBox = (page: Page) => pane(page, 'Wire').getByRole('combobox');
const chosenRow = (page: Page) => page.getByRole('grid', { name: 'Wire log' }).getByRole('row', { selected: true });

function storedPlace({ home }: App) {
  const folder = join(home, 'sessions');
  const [name = ''] = readdirSync(folder).filter((file) => file.endsWith('.json'));
  return JSON.parse(JSON.parse(readFileSync(join(folder, name), 'utf8')).windowState ?? '{}').log;
}

test('a large session reopens on its row, in its theme and layout, and then follows new calls', async ({ app }) => {
  let page = await app.open();
  await connect(page, nodeCommand(LOAD));
  await goTo(page, 'Dark Theme');
  const divider = () => page.getByRole('separator', { name: 'Resize the row details' });
  const usual = await divider().getAttribute('aria-valuenow');
  await divider().press('ArrowLeft');
  await expect(divider()).not.toHaveAttribute('aria-valuenow', String(usual));
  const moved = await divider().getAttribute('aria-valuenow');
  await openTool(page, 'flood');
  await expect(await call(page, { count: '100000' })).toContainText('FLOOD-DONE', { timeout: 30_000 });
  await filterBox(page).fill('row:90000');
  await expect(page.getByTestId('log-count')).toContainText('1 of');
  await logRows(page, '90000').click();
  await filterBox(page).fill('');
  await expect.poll(() => storedPlace(app)).toEqual({ query: '', activeId: 90_000, following: false });

  page = await app.restart();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(chosenRow(page)).toHaveAttribute('data-row', '90000', { timeout: 30_000 });
  await expect(divider()).toHaveAttribute('aria-valuenow', String(moved));

  await page.keyboard.press('ControlOrMeta+Shift+Y');
  await expect(statusBar(page)).toContainText('Connected');
  await call(page, { count: '3' });
  await expect(logRows(page, '"count":3')).toBeVisible();
  await expect(pane(page, 'Row details')).toContainText('FLOOD-DONE');
  // The call in the details pane was not chosen, so the next launch does not go back to it.
  await expect.poll(() => storedPlace(app)).toEqual({ query: '', following: true });
});
