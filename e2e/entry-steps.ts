// What a person does with a tool, resource, template or prompt.
import { expect, type Page } from '@playwright/test';
import { pane } from './support/actions';

export function entriesOn(page: Page) {
  const form = page.getByRole('region', { name: /^(Tool|Resource|Template|Prompt)$/ });
  const result = pane(page, 'Result');
  const field = (name: string) => form.getByLabel(name, { exact: true });
  const button = (name: string) => form.getByRole('button', { name, exact: true });
  const opened = new Set<string>();

  async function open(key: string) {
    const search = page.getByRole('textbox', { name: 'Find a tool, resource or prompt' });
    await search.fill(key);
    await page.getByRole('treeitem', { name: key, exact: true }).click();
    await search.clear();
    await expect(form.getByRole('heading', { name: key, exact: true })).toBeVisible();
    await expect(form.getByRole('tablist')).toBeVisible();
    opened.add(key);
  }

  /** A string is typed or chosen, `true` is pressed, and anything else is written as JSON in the field's row. */
  async function fill(values: Record<string, unknown>) {
    for (const [name, value] of Object.entries(values)) {
      if (typeof value === 'object') {
        await form.locator(`[data-pointer="/${name}"]`).getByRole('button', { name: 'Set to' }).first().click();
        await page.getByRole('menuitem', { name: 'Edit as JSON' }).click();
        await field(name).fill(JSON.stringify(value));
      } else if (value === true) await field(name).getByRole('button', { name: 'true' }).click();
      else if (await field(name).evaluate(({ tagName }) => tagName === 'SELECT'))
        await field(name).selectOption({ label: value as string });
      else await field(name).fill(value as string);
    }
  }

  async function send(values: Record<string, unknown> = {}) {
    await fill(values);
    await page.keyboard.press('ControlOrMeta+Enter');
  }

  async function run(key: string, values: Record<string, unknown>, answer: string | RegExp) {
    await open(key);
    await send(values);
    await expect(result, key).toContainText(answer);
    await expect(result.getByRole('alert'), key).toHaveCount(0);
  }

  async function expectSuggestions(name: string, expected: string[]) {
    await field(name).focus();
    const options = page.locator(`datalist[id="${await field(name).getAttribute('list')}"] option`);
    await expect
      .poll(() => options.evaluateAll((all) => all.map((each) => each.getAttribute('value'))))
      .toEqual(expected);
  }

  return { form, result, field, button, opened, open, fill, send, run, expectSuggestions };
}
