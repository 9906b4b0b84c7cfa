import { expect, nodeCommand, test } from './support';
import { call, connect, goTo, logRows, openTool, pane, statusBar } from './support/actions';

test('a pane that cannot be drawn leaves the rest of the window working', async ({ app }) => {
  test.skip(app.host !== 'browser', 'It withholds a file that the browser host serves.');
  const page = await app.open({ args: ['--server', 'demo'] });
  await page.route(/Composer-.*\.js/, (route) => route.abort());
  await openTool(page, 'list_tasks');
  await page.keyboard.press('ControlOrMeta+e');
  await expect(page.getByRole('alert')).toContainText('This tab could not be drawn');
  await expect(logRows(page, 'tools/list')).toBeVisible();
  await openTool(page, 'list_tasks');
  await expect(await call(page)).toContainText('T-1');
});

test('a lost engine is reported, and the filter and the session come back with it', async ({ app, context }) => {
  test.skip(app.host !== 'browser', 'It cuts the socket of the browser host.');
  let link;
  let reachable = true;
  await context.routeWebSocket(/\/host\/socket/, (socket) => {
    if (reachable) link = [socket, socket.connectToServer()];
    else void socket.close();
  });
  const page = await app.open({ args: ['--server', 'demo'] });
  await openTool(page, 'add_task');
  await expect(await call(page, { title: 'Before' })).toContainText('T-4');
  await page.keyboard.press('ControlOrMeta+Shift+f');
  await page.keyboard.type('method:tools/call');
  await expect(logRows(page, 'tools/list')).toHaveCount(0);

  reachable = false;
  await Promise.all(link.map((end) => end.close()));
  const banner = page.getByRole('alert').filter({ hasText: 'trying to get it back' });
  await expect(banner).toBeVisible();
  reachable = true;
  await expect(banner).toBeHidden();
  await expect(statusBar(page)).toContainText('Connected');
  await expect(await call(page)).toContainText('T-5');
  await expect(logRows(page, 'Before')).toHaveCount(2);
  await expect(logRows(page, 'tools/list')).toHaveCount(0);
});

test('markup, escapes and script links from a server stay text everywhere', async ({ app }) => {
  const page = await app.open();
  async function expectInert() {
    await expect(page.locator('[data-injected], [href^="javascript" i], [src^="javascript" i], iframe')).toHaveCount(0);
    expect(await page.evaluate(() => 'scripted' in window)).toBe(false);
  }
  async function expectText(place, word) {
    await expect(place).toContainText(`${word} <img`);
    await expectInert();
  }
  await connect(page, nodeCommand('e2e/servers/markup-server.mjs'));
  await expectText(pane(page, 'Server'), 'instructions');
  await page.keyboard.press('ControlOrMeta+k');
  await expectText(page.getByRole('dialog'), 'hammer');
  await page.keyboard.press('Escape');

  await goTo(page, 'hammer');
  await expectText(pane(page, 'Tool'), 'field');
  const result = await call(page);
  await expectText(result, 'answer');
  await expectInert();
  await result.getByRole('button', { name: 'As Markdown' }).first().click();
  await expect(result.getByRole('heading', { name: /answer/ })).toBeVisible();
  await expectInert();
  await result.getByRole('tab', { name: 'Structured' }).click();
  await expectText(result, 'value');
  for (const word of ['stderr', 'stray', 'log']) {
    await logRows(page, `${word} <img`).click();
    await expectText(pane(page, 'Row details'), word);
  }

  await goTo(page, 'resource javascript', 'javascript:');
  await expect(pane(page, 'Resource').getByRole('button', { name: 'Read', exact: true })).toBeFocused();
  await expectText(await call(page), 'body');
  await goTo(page, 'speech');
  await expectText(pane(page, 'Prompt'), 'argument');
  await call(page);
  await expectText(pane(page, 'Question'), 'question');
  await expect(pane(page, 'Question').getByRole('button', { name: 'Open', exact: true })).toBeDisabled();

  await goTo(page, 'Show or Hide Findings');
  await expect(pane(page, 'Findings')).toBeVisible();
  await goTo(page, 'Statistics');
  await expectText(pane(page, 'Wire'), 'hammer');
});
