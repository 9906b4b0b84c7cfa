import { fileURLToPath } from 'node:url';
import { expect, nodeCommand, test } from './support';
import { call, connect, openTool, statusBar, submitTarget } from './support/actions';

const UNRULY = nodeCommand(fileURLToPath(new URL('./servers/unruly-server.mjs', import.meta.url)));
const FIELD = nodeCommand(fileURLToPath(new URL('./servers/field-server.mjs', import.meta.url)));

// Each test leaves a screenshot in test-results, to be looked at.
test.use({ screenshot: 'on' });

for (const [fault, tool, said] of [
  ['a stray print', 'glued', /reply to tools\/call glued was lost.*Loading\.\.\..*stderr/s],
  ['a crash', 'crash', /exited with code 3.*TypeError: tasks is undefined/s],
] as const) {
  test(`explains ${fault}`, async ({ app }) => {
    const page = await app.open();
    await connect(page, UNRULY);
    await openTool(page, tool);
    await expect(await call(page)).toContainText(said);
  });
}

test('offers the right path, and connects to it', async ({ app, servers }) => {
  const url = await servers.demo();
  const page = await app.open();
  await submitTarget(page, url.replace('/mcp', '/api'));
  await expect(page.getByRole('alert')).toContainText('HTTP 404');
  await page.screenshot({ path: test.info().outputPath('wrong-path.png') });
  await page.getByRole('button', { name: `Connect to ${url}` }).click();
  await expect(statusBar(page)).toContainText('Connected');
});

test('offers the URL of a command that serves HTTP, and explains a reply that is no JSON', async ({ app }) => {
  const page = await app.open();
  await submitTarget(page, `${FIELD} nan --http`);
  const offer = page.getByRole('button', { name: /^Connect to http:\/\/127/ });
  await expect(offer).toBeVisible();
  await page.screenshot({ path: test.info().outputPath('offer.png') });
  await offer.click();
  await openTool(page, 'mean');
  await expect(await call(page)).toContainText(/Unusable answer.*holds NaN at column \d+/s);
});

test('explains a refused Host', async ({ app, servers }) => {
  const page = await app.open({ args: [await servers.demo(), '--header', 'Host: wrong.invalid'] });
  await expect(page.getByRole('alert')).toContainText('does not accept "Host: wrong.invalid"');
});
