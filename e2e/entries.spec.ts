import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { entriesOn } from './entry-steps';
import { expect, nodeCommand, test } from './support';
import { connect, inspectResult, logRows, pane, statusBar } from './support/actions';

const RESULTS = 'e2e/servers/results-server.mjs';

async function connectDemo(page: Page, revision: string) {
  await connect(page, 'demo');
  await page.keyboard.press('ControlOrMeta+,');
  await page.getByRole('tab', { name: 'Protocol' }).click();
  await page.getByRole('combobox', { name: 'Revision' }).selectOption(revision);
  await page.getByRole('dialog').getByRole('combobox', { name: 'Log level' }).selectOption('info');
  await page.getByRole('button', { name: 'Save and connect' }).click();
  await expect(logRows(page, /prompts\/list/)).toHaveCount(2);
  await expect(statusBar(page)).toContainText(new RegExp(`Connected.*${revision}`));
}

for (const revision of ['2026-07-28', '2025-11-25']) {
  test(`the demo's resource, template, prompt and slow tool work in ${revision}`, async ({ app }) => {
    const page = await app.open();
    await connectDemo(page, revision);
    const { form, result, field, button, open, send, run, expectSuggestions } = entriesOn(page);

    await run('tasks://board', {}, /Markdown · text\/markdown.*T-1/s);
    await button('Subscribe').click();
    await expect(button('Unsubscribe')).toBeVisible();
    await run('add_task', { title: 'Water the ferns' }, 'T-4');
    await open('tasks://board');
    await expect(form).toContainText('updated ×1');
    await expect(result).toContainText('Water the ferns');
    await button('Unsubscribe').click();
    await expect(form).not.toContainText('updated');

    await open('tasks://task/{id}');
    await expectSuggestions('id', ['T-1', 'T-2', 'T-3', 'T-4']);
    await send({ id: 'a/b c' });
    await expect(field('URI to read')).toHaveText('tasks://task/a%2Fb%20c');
    await expect(result).toContainText('Protocol error');
    await send({ id: 'T-4' });
    await expect(result).toContainText('Water the ferns');
    await result.getByRole('combobox', { name: 'Run' }).selectOption({ index: 1 });
    await expect(result).toContainText('Protocol error');
    await result.getByRole('button', { name: 'Refill the form' }).click();
    await expect(field('id')).toHaveValue('a/b c');

    await run('plan_day', { priority: 'normal' }, /user · .*normal-priority.*Water the ferns/s);
    await field('priority').fill('h');
    await expectSuggestions('priority', ['high']);

    await logRows(page, /resources\/read\s*tasks:\/\/task\/T-4/).click();
    await page.keyboard.press('ControlOrMeta+Shift+E');
    await expect(field('id')).toHaveValue('T-4');
    await expect(result).toContainText('Water the ferns');
    await logRows(page, /prompts\/get/).click();
    await page.keyboard.press('ControlOrMeta+Shift+E');
    await expect(field('priority')).toHaveValue('normal');

    await open('review_tasks');
    await send({ seconds: '4' });
    await expect(form).toContainText(/\d of 4 · Reviewed T-\d/);
    await expect(result.getByRole('log')).toContainText('T-1 is');
    await button('Cancel').click();
    await expect(result).toContainText(/cancelled.*No answer/);
    await send({ seconds: '0' });
    await expect(result).toContainText('Matches outputSchema');
    await expect(result.getByRole('log').getByRole('button')).toHaveCount(4);
    await result.getByRole('log').getByRole('button').last().click();
    await expect(pane(page, 'Row details')).toContainText(/T-4.is.open/);
  });

  test(`a task shows its status, and is cancelled or gives its result, in ${revision}`, async ({ app, servers }) => {
    const page = await app.open();
    const modern = revision === '2026-07-28';
    await connect(page, modern ? await servers.node([RESULTS, '--http']) : nodeCommand(RESULTS));
    const { form, result, field, button, open, send, run } = entriesOn(page);
    if (modern) {
      await open('bad_header');
      await expect(form.getByRole('alert')).toContainText(/Rejected.*x-mcp-header/);
      await expect(button('Call')).toBeDisabled();
      await open('patient');
      await expect(field('As a task')).toHaveCount(0);
    } else {
      await run('patient', {}, 'Done at once');
      await field('As a task').check();
    }
    await send();
    await expect(field('Task')).toContainText(/Counting sheep.*working/);
    await button('Cancel').click();
    await expect(result).toContainText('No answer');
    await expect(logRows(page, /tasks\/cancel/)).toHaveCount(1);
    await send({ finish: 'yes' });
    await expect(result).toContainText('The task is done');
  });
}

test('an example, _meta and earlier runs', async ({ app }) => {
  const page = await app.open();
  await connect(page, 'demo');
  const { result, field, button, open, send } = entriesOn(page);
  await open('add_task');
  await button('Fill in an example').click();
  await expect(field('title')).not.toHaveValue('');
  await button('_meta').click();
  await send({ title: 'First', '_meta as JSON': '{"trace":' });
  await expect(result).toContainText(/Nothing was sent.*_meta is not valid JSON/);
  await send({ '_meta as JSON': '{"trace":1.10}' });
  await expect(result).toContainText('T-4');
  await expect(await inspectResult(page, 'Raw')).toContainText('"_meta":{"trace":1.10,');
  await page.reload();
  await expect(field('_meta as JSON')).toHaveValue('{"trace":1.10}');
  await send({ title: 'Second', '_meta as JSON': '' });
  await expect(result).toContainText('T-5');
  await send({ title: 'Third' });
  await expect(result.getByRole('option')).toHaveCount(3);

  await result.getByRole('button', { name: 'Compare two runs' }).click();
  const comparison = page.getByRole('region', { name: 'Compare two runs' });
  await comparison.getByRole('combobox', { name: 'Before' }).selectOption({ index: 2 });
  for (const name of ['Request', 'Answer']) {
    const part = comparison.getByRole('region', { name, exact: true });
    await expect(part.locator('.line-delete').first()).toBeAttached();
    await expect(part).toContainText('First');
    await expect(part).toContainText('Third');
  }
  await page.getByRole('button', { name: 'Close the tab' }).click();

  await result.getByRole('combobox', { name: 'Run' }).selectOption({ index: 2 });
  await expect(result).toContainText('T-4');
  await result.getByRole('button', { name: 'Refill the form' }).click();
  await expect(field('title')).toHaveValue('First');
  await expect(field('_meta as JSON')).toHaveValue('{"trace":1.10}');
});

test('audio plays, binary content is saved, and links open only on a click', async ({ app, host, context }) => {
  test.skip(host === 'desktop', 'The save dialog and the browser that a link opens are outside the window.');
  const page = await app.open();
  await connect(page, nodeCommand(RESULTS));
  const { form, result, open, send, run } = entriesOn(page);
  await run('media', {}, /notes:\/\/a.*An embedded note/);
  await expect(result.locator('audio')).toHaveJSProperty('duration', 0.1);
  const saving = page.waitForEvent('download');
  await result.getByRole('button', { name: 'Save to a file' }).nth(2).click();
  const download = await saving;
  expect(download.suggestedFilename()).toBe('bytes.dat');
  expect([...(await readFile(await download.path()))]).toEqual([0, 255, 128]);
  await result.getByRole('button', { name: 'Read the resource' }).click();
  await expect(result).toContainText('You read notes://unlisted');
  await expect(form).toContainText('does not list this URI');

  await run('long_audio', {}, /3\.1 MB/);
  await expect(result.locator('audio')).toHaveJSProperty('duration', 400);

  const url = new URL('/sign-in?state=abc', page.url()).href;
  await context.route(url, (route) => route.fulfill({ body: 'Signed in' }));
  await open('sign_in');
  await send({ url });
  await expect(result).toContainText(url);
  await expect(result).toContainText('The page is not encrypted.');
  await expect(result).toContainText(/file:\/\/\/notes.txt.*will not open it/);
  expect(context.pages()).toHaveLength(1);
  const opening = context.waitForEvent('page');
  await result.getByRole('button', { name: /^Open/ }).click();
  await expect(await opening).toHaveURL(url);
});
