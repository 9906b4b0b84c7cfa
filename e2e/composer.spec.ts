import type { Page } from '@playwright/test';
import { expect, EVERYTHING, nodeCommand, test } from './support';
import { connect, inspectResult, logRows, pane, statusBar } from './support/actions';

function composerOn(page: Page) {
  const composer = pane(page, 'Composer');
  const headers = composer.getByRole('textbox', { name: 'Headers' });
  return {
    composer,
    headers,
    result: pane(page, 'Result'),
    send: () => composer.getByRole('button', { name: 'Send' }).click(),
    setHeader: async (name: string, value: string) => {
      await expect(headers).toHaveValue(new RegExp(`^${name}:`, 'im'));
      await headers.fill((await headers.inputValue()).replace(new RegExp(`^${name}:.*`, 'im'), `${name}: ${value}`));
    },
    setBody: async (text: string) => {
      await composer.locator('.monaco-editor').click();
      await page.keyboard.press('ControlOrMeta+A');
      await page.evaluate((pasted) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData('text/plain', pasted);
        document.activeElement?.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
      }, text);
    },
  };
}

test('over HTTP nothing is corrected, and the server’s own refusal shows', async ({ app, servers }) => {
  const page = await app.open({ args: [await servers.demo()] });
  const { composer, headers, result, send, setHeader, setBody } = composerOn(page);
  const regenerate = async () => {
    await composer.getByRole('button', { name: 'Regenerate' }).click();
    await expect(headers).toHaveValue(/^host: 127[^]*^mcp-method: tools\/list/im);
  };
  await pane(page, 'Server').getByRole('button', { name: 'Compose' }).click();
  await setHeader('Mcp-Method', 'prompts/list');
  await send();
  await expect(result).toContainText('HTTP/1.1 400');
  await expect(result).toContainText('-32020');

  await regenerate();
  await setHeader('Host', 'foreign.test');
  await send();
  await expect(result).toContainText('HTTP/1.1 403');
  await expect(result).toContainText('The Host header must name localhost');

  await regenerate();
  await send();
  await expect(result).toContainText('HTTP/1.1 200');
  await expect(result).toContainText('list_tasks');

  await setBody('{"id": 1.10,, oops');
  await expect(composer).toContainText('It will be sent as it is');
  await send();
  await expect(result).toContainText('-32700');
  await expect(await inspectResult(page, 'Raw')).toContainText('{"id": 1.10,, oops');

  await headers.fill('no colon');
  await send();
  await expect(result).toContainText('Line 1 of the headers');
  await page.reload();
  await expect(headers).toHaveValue('no colon');
  await expect(composer).toContainText('oops');
});

test('a logged row is edited and sent again, and a wait can be cancelled', async ({ app }) => {
  const page = await app.open();
  const { composer, headers, result, send, setBody } = composerOn(page);
  await connect(page, nodeCommand(EVERYTHING, 'stdio'));
  // The server asks for the roots last. Playwright scrolls to a row that still moves, which takes the list off its tail.
  await expect(logRows(page, /roots\/list.*ok/)).toBeVisible();
  await logRows(page, 'prompts/list').first().click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Edit and resend' }).click();
  await expect(composer).toContainText('prompts/list');
  await expect(headers).toBeHidden();
  await send();
  await expect(result).toContainText('simple-prompt');

  await setBody(
    '{"jsonrpc":"2.0",\n"id":"slow","method":"tools/call","params":{"name":"trigger-long-running-operation"}}',
  );
  await composer.getByRole('button', { name: 'Join the lines' }).click();
  await send();
  await expect(logRows(page, 'trigger-long-running-operation')).toContainText('pending');
  await composer.getByRole('button', { name: 'Cancel' }).click();
  await expect(result).toContainText('cancelled');
});

test('a notification goes through, and a body that is not JSON-RPC is shown', async ({ app, servers }) => {
  const page = await app.open({ args: [await servers.everything('streamableHttp')] });
  const { composer, result, send } = composerOn(page);
  await expect(statusBar(page)).toContainText('Connected');
  await page.keyboard.press('ControlOrMeta+E');
  await expect(composer).toContainText('tools/list');
  await composer.getByLabel('Start from a template').selectOption('notifications/cancelled');
  await expect(composer).toContainText('requestId');
  await send();
  await expect(result).toContainText('HTTP/1.1 202');

  await composer.getByLabel('HTTP method').fill('PUT');
  await send();
  await expect(result).toContainText('HTTP/1.1 404');
  await expect(result).toContainText('<pre>Cannot PUT /mcp</pre>');
});

test('removing a server asks first', async ({ app }) => {
  const page = await app.open({ args: ['--server', 'demo'] });
  const actions = page.getByRole('button', { name: /^Actions for/ });
  for (const [choice, left] of [
    ['Cancel', 1],
    ['Remove', 0],
  ] as const) {
    await actions.click();
    await page.getByRole('menuitem', { name: 'Remove…' }).click();
    await page.getByRole('dialog').getByRole('button', { name: choice }).click();
    await expect(actions).toHaveCount(left);
  }
});
