import { readFile } from 'node:fs/promises';
import { expect, nodeCommand, test } from './support';
import { connect, connectBox, field, goTo, pane, statusBar } from './support/actions';

const tree = (page) => page.getByRole('tree');
const log = (page) => page.getByRole('grid', { name: 'Wire log' });

async function openAddTask(app) {
  const page = await app.open({ args: ['--server', 'demo'] });
  await expect(statusBar(page)).toContainText('Connected');
  await goTo(page, 'add_task');
  await expect(field(page, 'title')).toBeFocused();
  return page;
}

test('connect, call, inspect and export by keyboard alone, the call on the fourth keystroke', async ({
  app,
  servers,
}) => {
  const page = await app.open();
  const { keyboard } = page;
  await expect(connectBox(page)).toBeFocused();
  await keyboard.type(await servers.demo());
  await keyboard.press('Enter');
  await expect(tree(page)).toBeFocused();
  await goTo(page, 'adtsk', 'add_task');
  await expect(field(page, 'title')).toBeFocused();
  await keyboard.type('Tag v1.2');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(pane(page, 'Result')).toContainText('T-4');
  await expect(pane(page, 'Row details')).toContainText('Tag v1.2');

  await keyboard.press('F6');
  await expect(pane(page, 'Result')).toBeFocused();
  await keyboard.press('F6');
  await expect(log(page)).toBeFocused();
  await keyboard.press('End');
  await expect(log(page).getByRole('row', { selected: true })).toContainText('add_task');
  for (const key of ['F6', 'Tab', 'ArrowRight']) await keyboard.press(key);
  await expect(pane(page, 'Row details')).toContainText(/mcp-name/i);
  await keyboard.press('Shift+F6');

  await keyboard.press('ControlOrMeta+Shift+x');
  const save = page.getByRole('dialog', { name: 'Export' }).getByRole('button', { name: 'Save…' });
  await expect(save).toBeEnabled();
  await expect(async () => {
    await keyboard.press('Tab');
    await expect(save).toBeFocused({ timeout: 50 });
  }).toPass({ intervals: [0] });
  const download = page.waitForEvent('download');
  await keyboard.press('Enter');
  const { exchanges } = JSON.parse(await readFile(await (await download).path(), 'utf8'));
  expect(exchanges.at(-1).request.body.params.arguments).toEqual({ title: 'Tag v1.2' });
  await expect(log(page)).toBeFocused();
});

test('the palette finds one tool among 5,000, and draws only the best matches', async ({ app }) => {
  const page = await app.open();
  await connect(page, nodeCommand('e2e/servers/load-server.mjs', '--tools', '5000'));
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('dialog')).toContainText(/The first 60 of 5,0\d\d/);
  await expect(page.getByRole('dialog').getByRole('option')).toHaveCount(60);
  for (const [key, row] of [
    ['PageDown', 10],
    ['ArrowDown', 11],
    ['PageUp', 1],
    ['PageUp', 0],
    ['ArrowUp', 59],
  ] as const) {
    await page.keyboard.press(key);
    const option = page.getByRole('dialog').getByRole('option').nth(row);
    await expect(option).toHaveAttribute('aria-selected', 'true');
    await expect(option).toBeInViewport();
  }
  await page.keyboard.press('Escape');
  await goTo(page, 'gen 4999', 'generated_4999');
  await expect(field(page, 'query')).toBeFocused();
});

test('the palette reaches resources, prompts, saved calls, the theme and earlier sessions', async ({ app }) => {
  const page = await openAddTask(app);
  await page.keyboard.type('Again');
  await page.keyboard.press('ControlOrMeta+d');
  await page.getByRole('dialog').getByRole('textbox').first().fill('One more');
  await page.keyboard.press('Enter');
  await expect(pane(page, 'Saved calls')).toBeVisible();
  await goTo(page, 'resource board', 'board');
  await expect(page.getByRole('button', { name: 'Read', exact: true })).toBeFocused();
  await goTo(page, 'plan_day');
  await expect(pane(page, 'Prompt').locator('[data-arguments] :focus')).toBeVisible();
  await goTo(page, 'One more');
  await expect(pane(page, 'Result')).toContainText('T-4');

  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(20, 21, 24)');
  await goTo(page, 'Light Theme');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');

  await goTo(page, 'Name the Session');
  await page.keyboard.type('Earlier work');
  await page.keyboard.press('Enter');
  await goTo(page, 'Start an Empty Session');
  await expect(connectBox(page)).toBeFocused();
  await goTo(page, 'Earlier work');
  await expect(log(page)).toContainText('add_task');
});

test('the focus outlives a dialog, a swapped pane and a removed server', async ({ app }) => {
  const page = await openAddTask(app);
  await page.keyboard.press('ControlOrMeta+/');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Go to the Next PaneF6');
  await page.keyboard.press('Escape');
  await expect(field(page, 'title')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+e');
  await expect(pane(page, 'Composer')).toBeVisible();
  await expect(page.locator('main :focus')).toHaveCount(1);
  await goTo(page, 'Remove');
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).press('Enter');
  await expect(connectBox(page)).toBeFocused();
});

test('a replaced form can be brought back', async ({ app }) => {
  const page = await openAddTask(app);
  await page.keyboard.type('Typed with care');
  await goTo(page, 'Fill In an Example');
  await expect(field(page, 'title')).not.toHaveValue('Typed with care');
  await page.keyboard.press('ControlOrMeta+u');
  await expect(field(page, 'title')).toHaveValue('Typed with care');
});

test('fifteen rows show beside a form, and nothing overflows a small window', async ({ app }) => {
  const page = await openAddTask(app);
  await page.setViewportSize({ width: 1440, height: 900 });
  const [grid, heading] = await Promise.all(
    [log(page), log(page).getByRole('row').first()].map((part) => part.boundingBox()),
  );
  expect(grid.height / heading.height - 1).toBeGreaterThanOrEqual(15);
  await page.setViewportSize({ width: 1024, height: 640 });
  const overflowing = () =>
    page
      .locator('[data-pane]')
      .evaluateAll((panes) =>
        panes.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.ariaLabel),
      );
  await expect.poll(overflowing).toEqual([]);
  await goTo(page, 'server demo', 'demo');
  await expect(pane(page, 'Server')).toBeVisible();
  await expect.poll(overflowing).toEqual([]);
});

test('the kit’s styles win over the reset, in whatever order the sheets load', async ({ app }) => {
  const page = await openAddTask(app);
  await expect(page.getByRole('button', { name: 'Call', exact: true })).toHaveCSS(
    'background-color',
    'rgb(79, 90, 224)',
  );
});
