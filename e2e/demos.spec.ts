import { dirname } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Locator } from '@playwright/test';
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
  await page.getByRole('button', { name: 'Enlarge the tab' }).click();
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
  await page.keyboard.press('F9');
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
  await page.keyboard.press('F9');
  await expect(logRows(page, 'server/discover')).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.press('ControlOrMeta+Shift+G');
  await expect(pane(page, 'Tool')).toContainText('complete_task');
});

/** The text of an element, with `…` for each stretch that a presentation paints over. */
const readable = (element: Locator) =>
  expect.poll(() =>
    element.evaluate((root) => {
      const blots = [...(CSS.highlights.get('private') ?? [])].toReversed();
      const nodes = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      let text = '';
      while (nodes.nextNode())
        text += blots
          .filter(({ startContainer }) => startContainer === nodes.currentNode)
          .reduce(
            (rest, blot) => `${rest.slice(0, blot.startOffset)}…${rest.slice(blot.endOffset)}`,
            nodes.currentNode.nodeValue ?? '',
          );
      return text;
    }),
  );

test('a presentation hides paths, and still sends the real ones', async ({ app }) => {
  const page = await app.open();
  const body = page.locator('body');
  await connect(page, nodeCommand(CLI, 'demo'));
  await expect(body).toContainText(dirname(CLI));
  await page.keyboard.press('F8');
  await expect(page.locator('html')).not.toHaveCSS('font-size', '16px');
  await expect(page.getByRole('navigation', { name: 'Commands' })).toBeHidden();
  await readable(body).toMatch(/…[/\\]wirelens\.js/);
  await readable(body).not.toContain(dirname(CLI));

  await page.keyboard.press('ControlOrMeta+Shift+Enter');
  await expect(logRows(page, /Started/)).toHaveCount(2);
  await readable(logRows(page, /Started/).last()).toMatch(/Started.*…[/\\]wirelens\.js/);
  await openTool(page, 'add_task');
  await readable(await call(page, { title: '/home/someone/plans/a.txt' })).toContain('…/a.txt');
  await expect(field(page, 'title')).toHaveCSS('-webkit-text-security', 'disc');
  const details = await inspectResult(page, 'Message');
  await expect(
    details
      .locator('.view-line')
      .getByText(/someone/)
      .first(),
  ).toHaveCSS('color', 'rgba(0, 0, 0, 0)');
  await expect(pane(page, 'Result').getByRole('option')).toHaveAttribute('label', /"…\/a\.txt"/);
  await page.keyboard.press('ControlOrMeta+Shift+M');
  await page.getByRole('textbox', { name: 'Note' }).fill('See /home/someone/plans/b.txt');
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await expect(page.getByTitle('See …/b.txt')).toBeVisible();

  await page.keyboard.press('F8');
  await readable(pane(page, 'Result')).toContain('/home/someone/plans/a.txt');
  await expect(field(page, 'title')).toHaveCSS('-webkit-text-security', 'none');
  await expect(page.getByTitle('See /home/someone/plans/b.txt')).toBeVisible();
});

test('two paths that differ in their folders look the same in a presentation, also when selected', async ({ app }) => {
  const page = await app.open();
  await connect(page, 'demo');
  await openTool(page, 'add_task');
  await expect(await call(page, { title: '/home/someone/a.txt' })).toContainText('T-4');
  await page.keyboard.press('F8');
  await readable(pane(page, 'Result')).toContain('…/a.txt');
  async function expectUnreadable(text: Locator) {
    const before = await text.screenshot();
    await text.evaluate(({ lastChild }) => {
      if (lastChild instanceof Text) lastChild.replaceData(lastChild.data.indexOf('someone'), 7, 'ANOTHER');
    });
    await expect(text).toContainText('ANOTHER');
    expect((await text.screenshot()).equals(before)).toBe(true);
  }
  const value = pane(page, 'Result').getByText(/^"\/home\/\w+\/a\.txt"$/);
  await value.selectText();
  await expectUnreadable(value);
  await page.keyboard.press('ControlOrMeta+Shift+M');
  await page.getByRole('textbox', { name: 'Note' }).fill('/home/someone/b.txt');
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await page.keyboard.press('ControlOrMeta+Shift+G');
  await expectUnreadable(page.locator('svg text', { hasText: '/home/' }));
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
  await readable(page.locator('body')).not.toMatch(uuid);
  await details.getByRole('button', { name: /^Reveal/ }).click();
  await expect(page.getByText('Secrets stay hidden')).toBeVisible();
  await expect(details).not.toContainText('key-5f2c9a71d4');
});
