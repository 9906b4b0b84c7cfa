import { fileURLToPath } from 'node:url';
import { expect, test } from './support';
import { logRows, openTool, pane } from './support/actions';

const server = fileURLToPath(new URL('./servers/moody-server.mjs', import.meta.url));
const open = (app) => app.open({ args: ['--', process.execPath, server] });

const filterBox = (page) => page.getByRole('combobox', { name: 'Filter the log' });
const rowCount = (page) => page.getByTestId('log-count');

async function plan(page, tool, count, concurrency = 1) {
  await openTool(page, tool);
  await page.getByRole('button', { name: 'Repeat and measure' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Count').fill(`${count}`);
  await dialog.getByLabel('Concurrency').fill(`${concurrency}`);
  return dialog;
}

async function repeat(page, tool, count, concurrency?) {
  await (await plan(page, tool, count, concurrency)).getByRole('button', { name: 'Send' }).click();
  await expect(pane(page, 'Result')).toContainText(`${count} calls in`);
}

test('a repeat warns first, and its report leads to the errors', async ({ app }) => {
  const page = await open(app);
  const dialog = await plan(page, 'read_flaky', 0, 10);
  await expect(dialog).toContainText('not marked read-only');
  await expect(dialog).toContainText('from 1 to 1,000,000');
  await expect(dialog.getByRole('button', { name: 'Send' })).toBeDisabled();
  await dialog.getByLabel('Count').fill('200');
  await page.keyboard.press('Enter');
  const result = pane(page, 'Result');
  await expect(result).toContainText(/Succeeded140Failed60/);
  await expect(result.getByRole('list', { name: 'Latency histogram' })).toBeVisible();
  await result.getByRole('button', { name: '20 × JSON-RPC error -32603' }).click();
  await expect(pane(page, 'Row details')).toContainText('The pool is empty');
  await result.getByRole('button', { name: 'Show these calls in the log' }).click();
  await expect(rowCount(page)).toContainText('200 of');
  await expect(await plan(page, 'read', 1)).not.toContainText('read-only');
});

test('a repeat’s report outlives a reload, until the next call', async ({ app }) => {
  const page = await open(app);
  const result = pane(page, 'Result');
  await repeat(page, 'read_flaky', 30, 5);
  await page.reload();
  await expect(result).toContainText(/Succeeded21Failed9/);
  await pane(page, 'Tool').getByRole('button', { name: 'Call', exact: true }).click();
  await expect(result.getByRole('tab', { name: 'Content' })).toBeVisible();
  await page.reload();
  await expect(result.getByRole('tab', { name: 'Content' })).toBeVisible();
});

test('a repeat shows progress and can be cancelled', async ({ app }) => {
  const page = await open(app);
  await (await plan(page, 'hang', 50, 5)).getByRole('button', { name: 'Send 50 calls' }).click();
  await expect(logRows(page, 'tools/call hang')).toHaveCount(5);
  await expect(pane(page, 'Tool')).toContainText('0 of 50');
  await pane(page, 'Tool').getByRole('button', { name: 'Cancel' }).click();
  await expect(pane(page, 'Result')).toContainText('cancelled after 0 of 50 calls');
});

test('statistics are live, sort, follow the filter and lead to their rows', async ({ app }) => {
  const page = await open(app);
  await repeat(page, 'read_flaky', 30, 5);
  await page.getByRole('button', { name: 'Statistics' }).click();
  await repeat(page, 'read', 40);
  const table = page.getByRole('table', { name: 'Statistics' });
  const lines = table.locator('tbody tr');
  await expect(lines.first()).toContainText('tools/call read400');
  await table.getByRole('button', { name: 'Errors' }).click();
  await expect(lines.first()).toContainText('read_flaky309');
  await lines.first().getByRole('cell').first().click();
  await expect(pane(page, 'Row details')).toContainText('Rows30Answered30Errors9');
  await filterBox(page).fill('name:read ');
  await expect(lines).toHaveCount(2);
  await table.getByRole('button', { name: 'tools/call read', exact: true }).click();
  await expect(rowCount(page)).toContainText('40 of');
  await expect(logRows(page, 'read').first()).toBeVisible();
});

test('the timeline filters by dragging and by keyboard, and leaves room for 15 rows', async ({ app }) => {
  const page = await open(app);
  await repeat(page, 'read_flaky', 100, 2);
  const timeline = page.getByRole('slider', { name: 'Timeline' });
  const grid = await page.getByRole('grid', { name: 'Wire log' }).boundingBox();
  const row = await logRows(page, 'read_flaky').last().boundingBox();
  expect(grid.height / row.height - 1).toBeGreaterThanOrEqual(15);

  const { x, y, width } = await timeline.boundingBox();
  await page.mouse.move(x + 1, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.8, y + 10, { steps: 3 });
  const [, promised] = /: (\d+) rows?/.exec(await timeline.getAttribute('aria-valuetext'));
  await page.mouse.up();
  await expect(filterBox(page)).toHaveValue(/^time:0s\.\.[\d.]+s$/);
  await expect(rowCount(page)).toHaveText(new RegExp(`^${promised} of`));
  await page.getByRole('button', { name: 'Clear the time range' }).click();
  await expect(filterBox(page)).toHaveValue('');

  await filterBox(page).fill('is:error');
  for (const key of ['Home', 'Shift+End', 'Enter']) await timeline.press(key);
  await expect(filterBox(page)).toHaveValue(/^is:error time:0s\.\./);
  await timeline.press('Escape');
  await expect(filterBox(page)).toHaveValue('is:error');
});
