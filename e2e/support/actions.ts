// What a person does in the window.
import { expect, type Page } from '@playwright/test';

export const pane = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

export const statusBar = (page: Page) => page.getByRole('contentinfo');

export const connectBox = (page: Page) => page.getByRole('textbox', { name: 'Command, URL or config JSON' });

export const logRows = (page: Page, text: string | RegExp) =>
  page.getByRole('grid', { name: 'Wire log' }).getByRole('row').filter({ hasText: text });

/** Types into the first screen's box, and does not wait for the outcome. */
export async function submitTarget(page: Page, target: string) {
  await connectBox(page).fill(target);
  await connectBox(page).press('Enter');
}

export async function connect(page: Page, target: string) {
  await submitTarget(page, target);
  await expect(statusBar(page)).toContainText('Connected');
}

export async function connectAnother(page: Page, target: string) {
  await page.getByRole('button', { name: 'Add a server' }).click();
  await connect(page, target);
}

export async function openTool(page: Page, name: string) {
  const search = page.getByRole('textbox', { name: 'Find a tool, resource or prompt' });
  await search.fill(name);
  await page.getByRole('treeitem', { name, exact: true }).last().click();
  await search.clear();
  await expect(pane(page, 'Tool').getByRole('tab', { name: 'Form' })).toBeVisible();
}

export const field = (page: Page, name: string) => pane(page, 'Tool').getByLabel(name, { exact: true });

/** Fills in text fields by name, calls by keyboard, and returns the result pane. */
export async function call(page: Page, fields: Record<string, string> = {}) {
  for (const [name, text] of Object.entries(fields)) await field(page, name).fill(text);
  await page.keyboard.press('ControlOrMeta+Enter');
  return pane(page, 'Result');
}

/** Goes from the result to its row in the log, and returns the row's details. */
export async function inspectResult(page: Page, tab: string) {
  await pane(page, 'Result').getByRole('button', { name: 'Show in the log' }).click();
  const details = pane(page, 'Row details');
  await details.getByRole('tab', { name: tab }).click();
  return details;
}

/** Chooses the best match in the palette, by keyboard. `label` is how that match begins. */
export async function goTo(page: Page, typed: string, label = typed) {
  const palette = page.getByRole('dialog', { name: 'Go to anything' });
  await page.keyboard.press('ControlOrMeta+k');
  await expect(palette.getByRole('combobox')).toBeFocused();
  await page.keyboard.type(typed);
  await expect(palette.getByRole('option', { selected: true }).locator('b')).toContainText(label);
  await page.keyboard.press('Enter');
}
