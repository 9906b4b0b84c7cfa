import { copyFile, readFile } from 'node:fs/promises';
import { build } from 'vite';
import { expect, test } from './support';
import { httpRequest } from './support/processes';

/** Gives the test a `Host` of its own in the page, as `probe.host`. */
async function addProbe(page) {
  const lib = { entry: 'renderer/state/host/index.ts', name: 'probe', formats: ['iife' as const] };
  const [{ output }] = await build({ configFile: false, logLevel: 'silent', build: { write: false, lib } });
  await page.evaluate(`${output[0].code}; window.probe = probe`);
}

test('the page reaches the engine, and again after a reload', async ({ app }) => {
  const page = await app.open({ args: ['--server', 'demo'] });
  await expect(page.getByText('add_task').first()).toBeVisible();
  await page.reload();
  await expect(page.getByText('add_task').first()).toBeVisible();
  expect(await app.quit()).toBe(0);
});

test('the policy blocks an inline script, and a test hears of it', async ({ app }) => {
  const page = await app.open();
  await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
  });
  await expect.poll(() => app.problems.splice(0).join()).toContain("script-src 'self'");
  expect(await page.evaluate('window.ran')).toBeUndefined();
});

test('the reference server starts on loopback', async ({ servers }) => {
  const [http, sse] = await Promise.all([servers.everything('streamableHttp'), servers.everything('sse')]);
  expect((await httpRequest(http)).status).toBe(400);
  const stream = await fetch(sse);
  expect(stream.headers.get('content-type')).toBe('text/event-stream');
  await stream.body?.cancel();
});

test.describe('in a browser', () => {
  test.skip(({ host }) => host !== 'browser', 'The desktop window has no URL, and uses native dialogs.');

  test('the page does not open without its token', async ({ app }) => {
    const page = await app.open();
    expect((await page.goto(new URL(page.url()).origin))?.status()).toBe(401);
    await expect(page.getByText('Open the whole URL')).toBeVisible();
  });

  test('a file goes to the engine and another comes back', async ({ app }) => {
    const page = await app.open();
    await addProbe(page);
    const uploaded = await page.evaluate<string>(`probe.host.pathOf(new File(['1.10 é'], 'in.json'))`);
    expect(await readFile(uploaded, 'utf8')).toBe('1.10 é');

    await page.exposeFunction('write', (path) => copyFile(uploaded, path));
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.evaluate(`probe.host.saveFile('out.json', write)`),
    ]);
    expect(download.suggestedFilename()).toBe('out.json');
    expect(await readFile(await download.path(), 'utf8')).toBe('1.10 é');
  });

  test('the link holds messages while it is down, and comes back', async ({ app, context }) => {
    const sockets = [];
    const received = [];
    await context.routeWebSocket(/\/host\/socket/, (socket) => {
      socket.onMessage((message) => {
        if (!String(message).startsWith('probe')) return;
        received.push(message);
        sockets.push(socket);
      });
    });
    const page = await app.open();
    await addProbe(page);
    await page.evaluate(`
      window.links = [];
      probe.host.send('probe before opening');
      probe.host.onLink((up) => { links.push(up); if (!up) probe.host.send('probe while down'); });
      probe.host.onMessage(() => {});`);
    await expect.poll(() => received).toEqual(['probe before opening']);
    await sockets[0].close();
    await expect.poll(() => received).toEqual(['probe before opening', 'probe while down']);
    expect(await page.evaluate('links')).toEqual([false, true]);
  });
});
