// The window sends what was typed, once, and only where the person can see it.
import type { Locator, Page } from '@playwright/test';
import { formOn } from './forms-steps';
import { EVERYTHING, expect, nodeCommand, test } from './support';
import { call, connect, field, goTo, logRows, openTool, pane } from './support/actions';

const button = (scope: Page | Locator, name: string | RegExp) => scope.getByRole('button', { name, exact: true });

/** A double click whose second half comes once the first has had its effect. */
async function doubleClick(target: Locator, effect: () => Promise<void>) {
  await target.click({ position: { x: 12, y: 10 } });
  await effect();
  await target.page().mouse.down({ clickCount: 2 });
  await target.page().mouse.up({ clickCount: 2 });
}

test('an editor holds exactly what is typed into it', async ({ app }) => {
  const page = await app.open({ args: ['--server', 'demo'] });
  async function retype(name: string, text: string) {
    await pane(page, name).locator('.monaco-editor').click();
    await page.keyboard.press('ControlOrMeta+a');
    // At a person's pace, verdicts and suggestions arrive between the keys.
    await page.keyboard.type(text, { delay: 35 });
  }
  await openTool(page, 'add_task');
  await pane(page, 'Tool').getByRole('tab', { name: 'JSON' }).click();
  await retype('Tool', '{"title": "Tag (v1) [now]", "priority":\n"high"}');
  await expect(pane(page, 'Tool').locator('.view-line')).toHaveText([
    '{"title": "Tag (v1) [now]", "priority":',
    '"high"}',
  ]);
  await expect(await call(page)).toContainText('Tag (v1) [now]');

  // The worst moment for a key is when a verdict has just been drawn, so each of these lands there.
  await retype('Tool', '1');
  await expect(pane(page, 'Tool').locator('[aria-busy=false]')).toBeVisible();
  await pane(page, 'Tool')
    .locator('[aria-busy]')
    .evaluate((checked) => {
      const keys = ['3', '4', '5'];
      new MutationObserver(() => {
        const text = checked.ariaBusy === 'false' && keys.shift();
        if (!text) return;
        const { editContext } = document.activeElement;
        const { selectionStart: at } = editContext;
        const update = { text, updateRangeStart: at, updateRangeEnd: at, selectionStart: at + 1, selectionEnd: at + 1 };
        editContext.dispatchEvent(new TextUpdateEvent('textupdate', update));
      }).observe(checked, { attributeFilter: ['aria-busy'] });
    });
  await page.keyboard.type('2');
  await expect(pane(page, 'Tool').locator('.view-line')).toHaveText(['12345']);

  await retype('Tool', '{"prio');
  await expect(page.locator('.suggest-widget.visible')).toContainText('priority');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(pane(page, 'Tool').locator('.view-line')).toContainText(['{"priority"']);

  await page.keyboard.press('ControlOrMeta+e');
  await expect(pane(page, 'Composer')).toContainText('tools/list');
  await retype('Composer', '{"id":[7,{"a":"b');
  await call(page);
  await expect(pane(page, 'Composer')).toContainText('Not JSON');
  await expect(pane(page, 'Composer').locator('.view-line')).toHaveText(['{"id":[7,{"a":"b']);
});

test('a call goes out once for each press, and never from behind something', async ({ app }) => {
  const page = await app.open({ args: ['--server', 'demo'] });
  const { keyboard } = page;
  const result = pane(page, 'Result');
  const send = button(pane(page, 'Tool'), 'Call');
  await openTool(page, 'add_task');
  await field(page, 'title').fill('Once');
  await doubleClick(send, () => expect(result).toContainText('T-4'));

  await keyboard.down('Enter');
  await expect(result).toContainText('T-5');
  await keyboard.down('Enter');
  await keyboard.up('Enter');

  for (const [open, cover, closeKey] of [
    [() => keyboard.press('ControlOrMeta+Shift+g'), page.getByRole('listbox', { name: 'Messages' }), 'F4'],
    [() => button(page, 'File').click(), page.getByRole('menu'), 'Escape'],
    [() => goTo(page, 'Check the Server'), pane(page, 'Check'), 'F4'],
    [() => page.getByRole('grid').press('F9'), button(page, 'Show all panes'), 'F9'],
  ] as const) {
    await open();
    await expect(cover).toBeVisible();
    await keyboard.press('ControlOrMeta+Enter');
    await cover.press(closeKey);
    await expect(cover).toBeHidden();
  }
  await field(page, 'title').fill('Last');
  await send.click();
  await expect(result).toContainText('Last');
  await expect(result).toContainText('T-6');

  await keyboard.press('ControlOrMeta+Shift+g');
  await expect(pane(page, 'Sequence diagram')).toBeVisible();
  await page.getByRole('listbox', { name: 'Messages' }).press('F9');
  await keyboard.press('ControlOrMeta+e');
  await keyboard.press('F9');
  await button(page, 'Close the tab').click();
  await expect(page.getByRole('tablist', { name: 'Open tabs' }).getByRole('tab')).toHaveCount(1);
  await expect(send).toBeVisible();
  // Looking at the diagram has chosen no row.
  await expect(page.locator('[role=row][aria-selected=true]')).toHaveCount(0);

  // Enter chooses in the palette, and is still down when the field gets the focus.
  await keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Go to anything' }).fill('add_task');
  await keyboard.down('Enter');
  await expect(field(page, 'title')).toBeFocused();
  await keyboard.down('Enter');
  await keyboard.up('Enter');
  await expect(field(page, 'title')).toHaveValue('Last');
});

test('a question takes one answer, and Ctrl+Enter in it gives that answer', async ({ app }) => {
  const page = await app.open();
  const question = pane(page, 'Question');
  await connect(page, nodeCommand(EVERYTHING, 'stdio'));
  await openTool(page, 'trigger-elicitation-request');
  await call(page);
  await expect(question).toContainText('asks for input');
  await openTool(page, 'trigger-sampling-request');
  await call(page, { prompt: 'Name a colour' });
  await expect(question).toContainText('1 of 2');
  await doubleClick(button(question, 'Next question'), () => expect(question).toContainText('2 of 2'));
  await expect(question).toContainText('1 of 2');
  await doubleClick(button(question, 'Accept'), () => expect(button(question, 'Send reply')).toBeVisible());

  await openTool(page, 'get-tiny-image');
  await button(question, 'Fold the question away').click();
  await page.keyboard.press('ControlOrMeta+j');
  await expect(question.getByRole('textbox', { name: 'Reply' })).toBeFocused();
  await page.keyboard.type('Vermilion');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(question).toBeHidden();
  await openTool(page, 'trigger-sampling-request');
  await expect(pane(page, 'Result')).toContainText('Vermilion');
  await expect(logRows(page, 'get-tiny-image')).toHaveCount(0);
});

test('a double click moves the tour by one stop', async ({ app }) => {
  const page = await app.open();
  const tour = pane(page, 'Tour');
  await button(page, 'Stray print').click();
  await expect(field(page, 'title')).toBeVisible();
  await doubleClick(button(tour, /^Next/), () => expect(field(page, 'task_id')).toBeVisible());
  await expect(tour).toContainText('2 of');
});

test('what a control of the form discards can be brought back, and later typing stays', async ({ app }) => {
  const page = await app.open();
  const form = formOn(page);
  const undo = () => page.keyboard.press('ControlOrMeta+u');
  await connect(page, nodeCommand('e2e/servers/forms-server.mjs', `${app.home}/received.jsonl`));
  await openTool(page, 'pydantic-nullable-lists');
  for (const tag of ['a', 'b']) await form.add('tags', tag);
  await form.set('/tags', 'Null');
  await form.add('ids', '4');
  await undo();
  await form.remove('tags > 0');
  await form.type('tags > 0', 'b');
  await undo();
  for (const [name, text] of Object.entries({ 'tags > 0': 'a', 'tags > 1': 'bb', 'ids > 0': '4' }))
    await expect(form.control(name)).toHaveValue(text);

  await openTool(page, 'pydantic-discriminated-union-switch');
  await form.variant('delivery', 'courier');
  await form.type('delivery > street', 'Mill Lane');
  await form.variant('delivery', 'pickup');
  await undo();
  await expect(form.control('delivery > street')).toHaveValue('Mill Lane');
});

test('arrow keys move along the menu bar, with a menu open or not', async ({ app }) => {
  const page = await app.open();
  const { keyboard } = page;
  const bar = page.getByRole('navigation', { name: 'Commands' });
  const menu = (name: string) => page.getByRole('menu', { name });
  await expect(page.locator('main :focus')).toBeVisible();
  test.skip(!(await bar.isVisible()), 'The desktop app has the system’s menu bar.');
  await button(bar, 'File').press('ArrowRight');
  await expect(button(bar, 'Server')).toBeFocused();
  await keyboard.press('ArrowDown');
  await expect(menu('Server')).toBeFocused();
  for (const [key, name] of [
    ['ArrowLeft', 'File'],
    ['ArrowLeft', 'Help'],
    ['ArrowRight', 'File'],
  ]) {
    await keyboard.press(key);
    await expect(menu(name)).toBeFocused();
    await expect(page.getByRole('menu')).toHaveCount(1);
  }
  await keyboard.press('Escape');
  await expect(button(bar, 'File')).toBeFocused();
  await keyboard.press('End');
  await keyboard.press('Enter');
  await expect(menu('Help')).toBeFocused();
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toBeVisible();
});
