import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { textAt } from '../shared/json/spans';
import cases from './cases/forms.json' with { type: 'json' };
import { formOn, STEPS } from './forms-steps';
import { expect, nodeCommand, test } from './support';
import type { App } from './support/app';

const SERVER = fileURLToPath(new URL('servers/forms-server.mjs', import.meta.url));

async function connect(app: App) {
  const received = join(app.home, 'received.jsonl');
  const page = await app.open();
  await page.getByLabel('Command, URL or config JSON').fill(nodeCommand(SERVER, received));
  await page.keyboard.press('Enter');
  const pane = page.getByRole('region', { name: 'Tool', exact: true });
  const checked = () => expect(pane.locator('[data-arguments] > [aria-busy=false]')).toBeVisible();
  return {
    page,
    pane,
    checked,
    form: formOn(page),
    view: (name: string) => pane.getByRole('tab', { name }).click(),
    open: async (tool: string) => {
      await page.getByLabel('Find a tool, resource or prompt').fill(tool);
      await page.getByRole('treeitem', { name: tool, exact: true }).click();
      await expect(pane.getByRole('heading', { name: tool, exact: true })).toBeVisible();
      await expect(pane.locator('[data-arguments]')).toBeVisible();
    },
    /** Calls the tool, and gives the arguments as they stand in the line that the server read. */
    send: async () => {
      writeFileSync(received, '');
      await pane.getByRole('button', { name: 'Call', exact: true }).click();
      await expect.poll(() => readFileSync(received, 'utf8'), { intervals: [10] }).toMatch(/\n$/);
      return textAt(readFileSync(received, 'utf8'), 'params', 'arguments');
    },
  };
}

test('each case sends exactly its arguments and flags exactly its fields', async ({ app }) => {
  test.slow();
  const { pane, form, open, checked, send } = await connect(app);
  expect(Object.keys(STEPS)).toEqual(cases.map(({ name }) => name));
  for (const { name, expectArguments, expectFlagged = [] } of cases)
    await test.step(name, async () => {
      await open(name);
      for (const [action, ...details] of STEPS[name]) await form[action](...details);
      await checked();
      const flagged = await pane
        .locator('[data-flagged=true]')
        .evaluateAll((rows) => rows.map((row) => row.dataset.pointer));
      expect(flagged).toEqual(expectFlagged);
      expect(await send()).toBe(expectArguments);
    });
});

test('the form and the JSON view lose nothing either way', async ({ app }) => {
  const { page, pane, form, open, view, send } = await connect(app);
  await open('shipment');
  await view('JSON');
  await pane.locator('.monaco-editor').click();
  await page.keyboard.press('ControlOrMeta+a');
  const rest = '"weight":[1.10],"note":"a\\r\\nb","stray":9007199254740993,"stray":null}';
  await page.evaluate((text) => navigator.clipboard.writeText(text), `{"title":"x",${rest}`);
  await page.keyboard.press('ControlOrMeta+v');
  await expect(pane.getByText('Must be a number, not a list.')).toBeVisible();

  await view('Form');
  await expect(form.control('weight')).toHaveValue('[1.10]');
  await expect(form.row('/title')).toContainText('Must have at least 3 characters.');
  await form.control('title').fill('Maps');
  expect(await send()).toBe(`{"title":"Maps",${rest}`);

  await form.control('weight').fill('[1.10');
  await expect(form.row('/weight')).toContainText('Cannot be read as JSON');
  await view('JSON');
  await expect(pane.getByText(/Cannot be read as JSON: .* at line 1, column \d+/)).toBeVisible();
  await view('Form');
  await form.control('weight').press('End');
  await form.type('weight', ']');
  expect(await send()).toBe(`{"title":"Maps",${rest}`);
});

test('the JSON view completes names from the schema', async ({ app }) => {
  const { page, pane, open, view } = await connect(app);
  await open('shipment');
  await view('JSON');
  await pane.locator('.monaco-editor').click();
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Control+Space');
  await expect(page.locator('.suggest-widget')).toContainText('fragile');
});

test('titled choices, check boxes and conditional fields', async ({ app }) => {
  const { form, open, send } = await connect(app);
  await open('shipment');
  await form.choose('by', 'Picked up');
  await expect(form.control('postcode')).toHaveCount(0);
  await form.choose('by', 'By post');
  await form.type('postcode', '01');
  await form.control('extras').getByLabel('Insured').check();
  await form.type('weight', '1,5');
  await expect(form.row('/weight')).toContainText('Must be a number, not a string.');
  expect(await send()).toBe('{"weight":"1,5","by":"post","extras":["I"],"postcode":"01"}');
});

test('any property name works', async ({ app }) => {
  const { form, open, send } = await connect(app);
  await open('odd-names');
  for (const [at, name] of ['__proto__', '""', 'a.b', 'a/b~'].entries()) await form.type(name, `${at}.5`);
  for (const pointer of ['/__proto__', '/', '/a.b', '/a~1b~0'])
    await expect(form.row(pointer)).toContainText('Must be an integer');
  expect(await send()).toBe('{"__proto__":0.5,"":1.5,"a.b":2.5,"a/b~":3.5}');
});

test('a wide form draws its rows as they come into view, and a long enum is searched', async ({ app }) => {
  const { pane, form, open, send } = await connect(app);
  await open('wide');
  await form.type('city', 'city-9999');
  await expect(pane.locator('datalist option')).toHaveCount(1);
  expect(await pane.locator('[data-pointer]').count()).toBeLessThan(100);
  await expect(async () => {
    await pane.locator('[data-rows] > :last-child').evaluate((last) => last.scrollIntoView());
    expect(await form.control('field499').count()).toBe(1);
  }).toPass({ intervals: [20] });
  await form.type('field499', 'last');
  expect(await send()).toBe('{"city":"city-9999","field499":"last"}');
});

test('hostile schemas can be filled in, viewed as JSON and sent', async ({ app }) => {
  const { pane, form, open, view, checked, send } = await connect(app);
  const note = `${'a'.repeat(40)}!`;
  for (const tool of ['deep', 'cycle', 'all-of', 'any-of', 'required', 'pattern'])
    await test.step(tool, async () => {
      await open(`hostile-${tool}`);
      await form.type('note', note);
      await checked();
      if (tool === 'pattern') await expect(pane.getByText('Not checked.')).toBeVisible();
      await view('JSON');
      await expect(pane.locator('.monaco-editor')).toContainText(note);
      await view('Form');
      expect(JSON.parse(await send()).note).toBe(note);
    });
});
