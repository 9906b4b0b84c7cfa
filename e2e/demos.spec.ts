import { dirname } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { CLI, expect, nodeCommand, test } from './support';
import { call, connect, field, inspectResult, logRows, openTool, pane } from './support/actions';

test('each stop of the tour is one call away from its explanation, and its diagram can be read', async ({ app }) => {
  const page = await app.open();
  const next = (title: string) =>
    pane(page, 'Tour')
      .getByRole('button', { name: `Next: ${title}` })
      .click();
  async function callWhenOpen() {
    await expect(pane(page, 'Result')).toContainText('No result yet');
    await expect(pane(page, 'Tool').getByRole('button', { name: 'Call', exact: true })).toBeEnabled();
    return call(page);
  }
  await page.getByRole('button', { name: 'Stray print' }).click();
  await expect(field(page, 'title')).toHaveValue('Tag v1.2');
  await expect(await callWhenOpen()).toContainText('printed other text on the same line');

  await next('Crash');
  await expect(field(page, 'task_id')).toHaveValue('T-9');
  await expect(await callWhenOpen()).toContainText('TypeError');

  await next('Broken schema');
  await expect(pane(page, 'Tool')).toContainText('list_tasks');
  await expect(await callWhenOpen()).toContainText('/tasks/0/priority');

  await next('Slow tool');
  await expect(pane(page, 'Tool')).toContainText('list_tasks');
  await expect(await callWhenOpen()).toContainText('Write the release notes');
  await expect(logRows(page, 'list_tasks').last()).toContainText(/\d s/);

  await next('Changed contract');
  await expect(page.getByRole('status', { name: 'Changes since an earlier connection' })).toContainText('add_task');
  await expect(pane(page, 'Tool')).toContainText('summary');
  await expect(await callWhenOpen()).toContainText('Input validation error');
  await pane(page, 'Tour').getByRole('button', { name: 'Finish' }).click();
  await expect(pane(page, 'Tour')).toBeHidden();

  await page.setViewportSize({ width: 1024, height: 640 });
  await page.keyboard.press('ControlOrMeta+Shift+G');
  const diagram = pane(page, 'Sequence diagram');
  const label = diagram.getByRole('option', { selected: true }).first().locator('[data-part=label]');
  const names = diagram.locator('[data-part=name]');
  await expect(names).toHaveText(['client', 'stray-print', 'crash', 'broken-schema', 'slow-tool', 'changed-contract']);
  for (const name of await names.all()) await expect(name).toBeInViewport({ ratio: 1 });
  // The second width is too small for all the lifelines.
  for (const width of [1024, 700]) {
    await page.setViewportSize({ width, height: 640 });
    for (const [key, text] of [
      ['Home', /Started/],
      ['End', /add_task/],
    ] as const) {
      await diagram.getByRole('listbox').press(key);
      await expect(label).toHaveText(text);
      await expect(label).toBeInViewport({ ratio: 1 });
      expect(await label.evaluate((drawn: SVGTextElement) => drawn.getScreenCTM()?.a)).toBeGreaterThan(0.99);
    }
  }
});

test('the diagram steps by keyboard with the log, shows notes, and exports', async ({ app }) => {
  const page = await app.open();
  await connect(page, 'demo');
  await openTool(page, 'review_tasks');
  await expect(await call(page, { seconds: '0' })).toContainText('reviewed');
  await openTool(page, 'complete_task');
  await expect(await call(page, { task_id: 'T-9' })).toContainText('no task T-9');
  await logRows(page, 'complete_task').click();

  await page.keyboard.press('ControlOrMeta+Shift+G');
  const current = pane(page, 'Sequence diagram').getByRole('option', { selected: true });
  await expect(current).toHaveText([/tools\/call complete_task/, /isError/]);
  await expect(pane(page, 'Step')).toContainText('T-9');
  await page.keyboard.press('ControlOrMeta+Shift+M');
  await page
    .getByRole('textbox', { name: 'Note' })
    .fill('There is no <b>T-9</b>, so the tool says so in its result and the model can try again.');
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await expect(current.nth(1)).toContainText('<b>T-9</b>');
  await expect(pane(page, 'Step').getByRole('note')).toContainText('<b>T-9</b>');
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).include('[aria-label="Sequence diagram"]').analyze();
    expect(violations).toEqual([]);
  }

  await page.getByRole('button', { name: 'Export…' }).click();
  const saved = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save…' }).click();
  const svg = Buffer.concat(await (await (await saved).createReadStream()).toArray()).toString();
  const read = (text) =>
    new DOMParser().parseFromString(text, 'image/svg+xml').querySelector('parsererror, .note title').textContent;
  expect(await page.evaluate(read, svg)).toMatch(/^There is no <b>T-9<\/b>/);

  await page.getByRole('listbox', { name: 'Messages' }).press('Home');
  await page.keyboard.press('ArrowDown');
  await expect(current.first()).toContainText('server/discover');
  await page.keyboard.press('Escape');
  await expect(logRows(page, 'server/discover')).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByRole('grid', { name: 'Wire log' })).toBeFocused();
});

test('a presentation hides paths, and still sends the real ones', async ({ app }) => {
  const page = await app.open();
  const body = page.locator('body');
  await connect(page, nodeCommand(CLI, 'demo'));
  await expect(body).toContainText(dirname(CLI));
  await page.keyboard.press('F8');
  await expect(page.locator('html')).not.toHaveCSS('font-size', '16px');
  await expect(page.getByRole('navigation', { name: 'Commands' })).toBeHidden();
  await expect(body).toContainText(/…[/\\]wirelens\.js/);
  await expect(body).not.toContainText(dirname(CLI));

  await page.keyboard.press('ControlOrMeta+Shift+Enter');
  await expect(logRows(page, /Started.*…[/\\]wirelens\.js/).last()).toBeVisible();
  await openTool(page, 'add_task');
  await expect(await call(page, { title: '/home/someone/plans/a.txt' })).toContainText('…/a.txt');
  await expect(field(page, 'title')).toHaveCSS('-webkit-text-security', 'disc');
  const details = await inspectResult(page, 'Message');
  await expect(
    details
      .locator('.view-line')
      .getByText(/someone/)
      .first(),
  ).toHaveCSS('color', 'rgba(0, 0, 0, 0)');

  await page.keyboard.press('F8');
  await expect(pane(page, 'Result')).toContainText('/home/someone/plans/a.txt');
});

test('a presentation hides the session id, and closes and refuses a reveal', async ({ app, servers }) => {
  const page = await app.open({
    args: [await servers.demo(), '--protocol', '2025-11-25', '--header', 'X-Api-Key: key-5f2c9a71d4'],
  });
  await logRows(page, 'tools/list').first().click();
  const details = pane(page, 'Row details');
  await details.getByRole('tab', { name: 'Headers' }).click();
  await details.getByRole('button', { name: /^Reveal/ }).click();
  const uuid = /[\da-f]{8}-[\da-f]{4}-/;
  await expect(details).toContainText('key-5f2c9a71d4');
  await expect(details).toContainText(uuid);

  await page.keyboard.press('F8');
  await expect(page.locator('body')).not.toContainText(uuid);
  await details.getByRole('button', { name: /^Reveal/ }).click();
  await expect(page.getByText('Secrets stay hidden')).toBeVisible();
  await expect(details).not.toContainText('key-5f2c9a71d4');
});
