import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { CLI, EVERYTHING, expect, nodeCommand, test } from './support';
import {
  call,
  connect,
  connectBox,
  field,
  inspectResult,
  logRows,
  openTool,
  pane,
  statusBar,
  submitTarget,
} from './support/actions';

const RESULTS = nodeCommand('e2e/servers/results-server.mjs');
const BIG = '9007199254740993';

for (const [transport, name, header] of [
  ['stdio', 'stdio', undefined],
  ['streamableHttp', 'Streamable HTTP · stateful', /mcp-session-id/i],
  ['sse', 'HTTP+SSE', /POST \/message\?sessionId=/],
] as const) {
  test(`calls server-everything over ${transport}`, async ({ app, servers }) => {
    const page = await app.open();
    await connect(page, transport === 'stdio' ? nodeCommand(EVERYTHING, 'stdio') : await servers.everything(transport));
    await expect(statusBar(page)).toContainText(name);
    await openTool(page, 'get-sum');
    await expect(await call(page, { a: '2', b: '40' })).toContainText('The sum of 2 and 40 is 42.');
    await expect(await inspectResult(page, header ? 'Headers' : 'Raw')).toContainText(
      header ?? '"arguments":{"a":2,"b":40}',
    );
  });
}

for (const transport of ['stdio', 'Streamable HTTP', 'In-memory']) {
  test(`adds a task to the demo over ${transport}`, async ({ app, servers }) => {
    const page = await app.open();
    const http = transport === 'Streamable HTTP';
    if (transport === 'In-memory') await page.getByRole('button', { name: 'Try the demo' }).click();
    else await connect(page, http ? await servers.demo() : nodeCommand(CLI, 'demo'));
    await expect(statusBar(page)).toContainText(`Connected · ${transport}${http ? ' · stateless' : ''} · 2026-07-28`);
    await openTool(page, 'add_task');
    const result = await call(page, { title: 'Tag v1.2' });
    await expect(result).toContainText('T-4');
    await expect(result).toContainText('Matches outputSchema');
    await expect(await inspectResult(page, http ? 'Headers' : 'Raw')).toContainText(
      http ? /mcp-name:?\s*add_task/i : '"arguments":{"title":"Tag v1.2"}',
    );
  });
}

test('keeps every digit in the arguments, the result and the log, also after a reload', async ({ app }) => {
  const page = await app.open();
  await connect(page, RESULTS);
  await openTool(page, 'mirror');
  await expect(await call(page, { count: BIG })).toContainText(`count: ${BIG}`);
  await page.reload();
  await expect(field(page, 'count')).toHaveValue(BIG);
  await expect(pane(page, 'Result')).toContainText(`count: ${BIG}`);
  const details = await inspectResult(page, 'Raw');
  await expect(details).toContainText(`"arguments":{"count":${BIG}}`);
  await expect(details).toContainText(`"structuredContent":{"count":${BIG}}`);
});

test('tells apart the ways in which a call can go wrong', async ({ app }) => {
  const page = await app.open();
  await connect(page, RESULTS);
  for (const [tool, words] of Object.entries({
    tool_error: /The tool reported an error.*No such city/,
    protocol_error: /Protocol error -32603.*The database is down.*inside the server/,
    broken_output: /breaks the tool’s outputSchema.*\/count/,
  })) {
    await openTool(page, tool);
    await expect(await call(page)).toContainText(words);
  }
  await openTool(page, 'silent');
  const result = await call(page);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(result).toContainText(/cancelled.*No answer/);
});

test('shows text as sent, Markdown on request and without its HTML, images or script links, and the start of a 50 MB result', async ({
  app,
}) => {
  const page = await app.open();
  await connect(page, RESULTS);
  await openTool(page, 'markdown');
  const result = await call(page);
  await expect(result.locator('pre')).toContainText(/^# Report.*a\*\*2 \+ b\*\*2$/s);
  await result.getByRole('button', { name: 'As Markdown' }).click();
  await expect(result.getByRole('heading', { name: 'Report' })).toBeVisible();
  await expect(result).toContainText('<b>raw</b>');
  await expect(result.locator('img, b')).toHaveCount(0);
  await expect(result.getByRole('link')).toHaveText(['Image: chart']);
  await openTool(page, 'huge');
  await expect(await call(page)).toContainText(/the start of a longer text.*A.line.of.a.long.report/);
});

test('a crash shows its exit code and stderr, keeps the log, and can be retried', async ({ app }) => {
  const page = await app.open();
  await connect(page, RESULTS);
  await openTool(page, 'crash');
  await expect(await call(page)).toContainText(/No answer.*code 3.*out of cheese/s);
  await expect(pane(page, 'Tool').getByRole('alert')).toContainText('code 3');
  await expect(pane(page, 'Tool')).not.toContainText('out of cheese');
  await page.getByRole('button', { name: 'Retry' }).click();
  await expect(statusBar(page)).toContainText('Connected');
  await expect(logRows(page, /tools\/call\s*crash/)).toHaveCount(1);
});

test('a bad line or a missing command is named, and the settings put it right', async ({ app }) => {
  const page = await app.open();
  await submitTarget(page, 'node "server.js');
  await expect(page.getByRole('alert')).toContainText('no closing one');
  await submitTarget(page, 'wirelens-no-such-command e2e/servers/results-server.mjs');
  await expect(pane(page, 'Server').getByRole('alert')).toContainText(/not found|not be found|no such/i);
  await page.getByRole('button', { name: 'Edit settings' }).click();
  await page.getByRole('textbox', { name: 'Command' }).fill(process.execPath);
  await page.getByRole('button', { name: 'Save and connect' }).click();
  await expect(page.getByRole('treeitem', { name: 'mirror' })).toBeVisible();
});

test('a refused connection is named, beside a server that works', async ({ app }) => {
  const page = await app.open();
  await connect(page, 'demo');
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  await page.getByRole('button', { name: 'Add a server' }).click();
  await submitTarget(page, `127.0.0.1:${port}/mcp`);
  await expect(pane(page, 'Server').getByRole('alert')).toContainText(/refused/i);
  await openTool(page, 'list_tasks');
  await expect(await call(page)).toContainText('T-1');
});

test('pasted config is reviewed before it connects, and its secret is masked until revealed', async ({
  app,
  servers,
}) => {
  const page = await app.open();
  const token = 'Bearer made-up-4f9a8b7c6d5e';
  await submitTarget(
    page,
    JSON.stringify({ mcpServers: { tasks: { url: await servers.demo(), headers: { Authorization: token } } } }),
  );
  await page.getByRole('button', { name: 'Import and connect' }).click();
  await page.getByRole('button', { name: 'Trust and connect' }).click();
  await expect(statusBar(page)).toContainText(/tasks.*Connected/);
  await page.keyboard.press('ControlOrMeta+,');
  const value = page.getByRole('textbox', { name: 'value of header 1' });
  await expect(value).toHaveValue(/\{\{secret:/);
  await page.getByRole('button', { name: 'Reveal value of header 1' }).click();
  await expect(value).toHaveValue(token);
});

test('a first call needs only the keyboard, and the server menu disconnects', async ({ app }) => {
  const page = await app.open();
  await expect(connectBox(page)).toBeFocused();
  await connect(page, 'demo');
  await expect(page.getByRole('treeitem', { name: 'add_task' })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+P');
  await page.keyboard.type('add_task\n');
  await expect(field(page, 'title')).toBeVisible();
  await page.keyboard.press('Enter');
  await page.keyboard.type('By keyboard');
  await expect(await call(page)).toContainText('By keyboard');
  await page.getByRole('button', { name: 'Actions for demo' }).click();
  await page.getByRole('menuitem', { name: 'Disconnect' }).click();
  await expect(statusBar(page)).toContainText('Disconnected');
});
