import { once } from 'node:events';
import { createServer as createHttpServer, request } from 'node:http';
import { connect as dial } from 'node:net';
import { createServer } from 'node:tls';
import { fileURLToPath } from 'node:url';
import { expect, test } from './support';
import { call, inspectResult, openTool, pane, statusBar, submitTarget } from './support/actions';
import { authority } from './support/certificates';

const AUTH_SERVER = fileURLToPath(new URL('servers/auth-server.mjs', import.meta.url));

async function settings(page, tab) {
  await page.keyboard.press('ControlOrMeta+,');
  const dialog = page.getByRole('dialog', { name: 'Server settings' });
  await dialog.getByRole('tab', { name: tab }).click();
  return dialog;
}

const save = (dialog) => dialog.getByRole('button', { name: 'Save and connect' }).click();

const control = async (url, action) => (await fetch(new URL(`/control/${action}`, url), { method: 'POST' })).json();

/** Follows the prompt to the authorization server's page, and answers there. */
async function signIn(page, context, answer = 'Allow') {
  const [tab] = await Promise.all([
    context.waitForEvent('page'),
    page.getByRole('button', { name: 'Sign in with the browser' }).click(),
  ]);
  await tab.getByRole('link', { name: answer }).click();
  await tab.waitForURL(/\/callback/);
  await tab.close();
}

const showServer = (page) =>
  page
    .getByRole('treeitem', { name: /127\.0\.0\.1/ })
    .first()
    .click();

test('signs in, outlives its token, steps up, and is still signed in after a restart', async ({
  app,
  servers,
  context,
}) => {
  test.skip(app.host === 'desktop', 'The desktop app opens the system’s browser.');
  const url = await servers.node([AUTH_SERVER, 'consent-page']);
  let page = await app.open();
  await submitTarget(page, url);
  await expect(page.getByText('needs you to sign in')).toBeVisible();
  expect((await control(url, 'state')).authorizations, 'nothing opens without a click').toEqual([]);
  await signIn(page, context);
  await expect(statusBar(page)).toContainText('Connected');

  const panel = pane(page, 'Sign-in');
  await expect(panel).toContainText(/Signed in\s*expires in 60 minutes\s*read/);
  await panel.getByText('Signed in').first().click();
  await expect(panel.getByLabel('Token')).toContainText('"sub": "user-1"');
  await panel.getByRole('listitem').last().getByRole('button').first().click();
  await expect(pane(page, 'Row details')).toContainText('authorization_code');

  await openTool(page, 'whoami');
  await control(url, 'expire');
  await expect(await call(page)).toContainText('user-1 with read');
  expect((await control(url, 'state')).grants).toEqual(['authorization_code', 'refresh_token']);

  await openTool(page, 'write');
  const result = await call(page);
  await signIn(page, context);
  await expect(result).toContainText('written');

  page = await app.restart();
  await expect(statusBar(page)).toContainText('Disconnected');
  await page.keyboard.press('ControlOrMeta+Shift+Enter');
  await expect(statusBar(page)).toContainText('Connected');
  await openTool(page, 'whoami');
  await expect(await call(page)).toContainText('user-1 with read write');
  expect((await control(url, 'state')).authorizations).toHaveLength(2);

  await showServer(page);
  await page.getByRole('button', { name: 'Refresh now' }).click();
  await expect(pane(page, 'Sign-in')).toContainText('Signed in');
  await expect.poll(async () => (await control(url, 'state')).grants.slice(3)).toEqual(['refresh_token']);
  await page.getByRole('button', { name: 'Forget' }).click();
  await expect(pane(page, 'Sign-in').getByRole('heading')).toHaveText('Signed out');
  await expect.poll(async () => (await control(url, 'state')).revoked).toBeGreaterThan(0);
  await expect(statusBar(page)).toContainText('Disconnected');
});

test('signs in by keyboard with a copied URL, and signs out after a restart', async ({ app, servers, context }) => {
  test.skip(app.host === 'desktop', 'The clipboard cannot be read.');
  // The key counts as a secret, and the clipboard's gate would mask it.
  const clientMetadataUrl = 'https://client.invalid/wirelens.json?key=Zk3j9QpL0aXw7Rt2Vb8N';
  const url = await servers.node([AUTH_SERVER, 'cimd']);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  let page = await app.open();
  await submitTarget(page, url);
  const prompt = pane(page, 'Sign-in prompt');
  await expect(prompt).toBeVisible();
  const dialog = await settings(page, 'Sign-in');
  await dialog.getByText('Use a client that is registered already').click();
  await dialog.getByLabel('Client metadata URL').fill(clientMetadataUrl);
  await save(dialog);
  await expect(prompt.getByRole('button').first()).toHaveAttribute('title', /client\.invalid/);

  await page.keyboard.press('ControlOrMeta+J');
  await expect(prompt).toBeFocused();
  for (const key of ['F6', 'Shift+F6', 'Tab']) await page.keyboard.press(key);
  await expect(prompt.getByRole('button', { name: 'Sign in with the browser' })).toBeFocused();
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('dialog', { name: 'Copy the URL with its secrets?' })).toContainText('{{secret:key}}');
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  await expect(prompt.getByRole('button', { name: 'Copied' })).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(new URL(copied).searchParams.get('client_id')).toBe(clientMetadataUrl);
  expect(await (await fetch(copied)).text()).toContain('You are signed in');
  await expect(statusBar(page)).toContainText('Connected');

  page = await app.restart();
  await expect(statusBar(page)).toContainText('Disconnected');
  await page.keyboard.press('ControlOrMeta+K');
  await page.getByRole('dialog').getByRole('combobox').fill('Sign Out');
  await page.getByRole('option', { name: 'Sign Out and Forget' }).click();
  await expect(page.getByText('Forgot 1 token, which is also revoked.')).toBeVisible();
  expect((await control(url, 'state')).revoked).toBe(2);
});

test('says why a sign-in failed, cancels one, and signs in with client credentials', async ({
  app,
  servers,
  context,
}) => {
  test.skip(app.host === 'desktop', 'The desktop app opens the system’s browser.');
  const page = await app.open();
  await submitTarget(page, await servers.node([AUTH_SERVER, 'consent-page']));
  await signIn(page, context, 'Deny');
  const panel = pane(page, 'Sign-in');
  await expect(panel.getByRole('heading')).toHaveText('Sign-in failed');
  await expect(panel.getByRole('listitem').last()).toContainText('The person said <b>no</b>.');

  await page.keyboard.press('ControlOrMeta+Shift+Enter');
  await page.getByRole('button', { name: 'Cancel sign-in' }).click();
  await expect(page.getByText('needs you to sign in')).toBeHidden();
  await expect(statusBar(page)).toContainText('Failed');

  const dialog = await settings(page, 'Sign-in');
  await dialog.getByLabel('Method').selectOption('Client credentials');
  await dialog.getByLabel('Client ID').fill('preset');
  await save(dialog);
  await expect(dialog.getByRole('alert')).toContainText('Give a client secret or a private key');
  await dialog.getByLabel('Client secret', { exact: true }).fill('preset-secret-1');
  await save(dialog);
  await expect(statusBar(page)).toContainText('Connected');
  await expect(panel.getByRole('heading')).toHaveText('Signed in');
});

test('asks before a server behind a proxy may send it to a private address', async ({ app, servers }) => {
  const url = await servers.node([AUTH_SERVER]);
  const paths = [];
  const proxy = createHttpServer((incoming, response) => {
    const { port, pathname: path } = new URL(incoming.url);
    const { method, headers } = incoming;
    paths.push(path);
    const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(request({ host: '127.0.0.1', port, path, method, headers }, relay));
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  const page = await app.open();
  await submitTarget(page, url);
  await page.getByRole('button', { name: 'Cancel sign-in' }).click();
  const dialog = await settings(page, 'Network');
  await dialog.getByLabel('Proxy').fill(`http://127.0.0.1:${proxy.address().port}`);
  await save(dialog);

  await expect(page.getByText('points to a private address')).toBeVisible();
  await page.getByRole('button', { name: 'Refuse' }).click();
  await expect(pane(page, 'Sign-in').getByRole('listitem').last()).toContainText('private or loopback address');
  expect(paths).not.toContain('/.well-known/oauth-authorization-server');
  await page.getByRole('button', { name: 'Retry' }).click();
  await page.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(page.getByText('needs you to sign in')).toBeVisible();
  expect(paths).toContain('/.well-known/oauth-authorization-server');
  proxy.close();
});

test('reaches a server behind mutual TLS, and shows when its certificate is not verified', async ({ app, servers }) => {
  const demo = new URL(await servers.demo());
  const ca = authority(app.home);
  const client = ca.issue('client', { passphrase: 'open sesame 42' });
  const front = createServer({ ...ca.issue('server'), ca: ca.cert, requestCert: true }, (socket) => {
    const behind = dial(Number(demo.port), '127.0.0.1').on('error', () => socket.destroy());
    socket
      .on('error', () => behind.destroy())
      .pipe(behind)
      .pipe(socket);
  });
  await once(front.listen(0, '127.0.0.1').unref(), 'listening');
  const page = await app.open();
  await submitTarget(page, `https://127.0.0.1:${front.address().port}${demo.pathname}`);
  await expect(pane(page, 'Server').getByRole('alert')).toContainText('certificate');

  const dialog = await settings(page, 'Network');
  await dialog.getByLabel('Client certificate').fill(client.certFile);
  await dialog.getByLabel('Client key').fill(client.keyFile);
  await dialog.getByLabel('Key passphrase', { exact: true }).fill('open sesame 42');
  await dialog.getByLabel('Do not verify').check();
  await save(dialog);
  await expect(statusBar(page)).toContainText('Connected');
  await expect(pane(page, 'Server')).toContainText('Certificate not verified');
  await openTool(page, 'add_task');
  await expect(statusBar(page)).toContainText('Certificate not verified');

  await settings(page, 'Network');
  await expect(dialog.getByLabel('Key passphrase', { exact: true })).toHaveValue('{{secret:passphrase}}');
  await dialog.getByLabel('Do not verify').uncheck();
  await dialog.getByLabel('Extra CA').fill(ca.certFile);
  await save(dialog);
  await expect(statusBar(page)).not.toContainText('not verified');
  await expect(statusBar(page)).toContainText('Connected');
  await expect(await call(page, { title: 'Over TLS' })).toContainText('Over TLS');
  const timing = (await inspectResult(page, 'Headers')).getByRole('region', { name: 'Timing' });
  await expect(timing).toHaveText(/^Connect[^–]+sTLS[^–]+sFirst byte[^–]+sTotal[^–]+s$/);
  front.close();
});
