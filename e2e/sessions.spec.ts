import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { CLI, expect, nodeCommand, test } from './support';
import {
  call,
  connect,
  connectAnother,
  connectBox,
  field,
  logRows,
  openTool,
  pane,
  statusBar,
} from './support/actions';
import { App } from './support/app';
import { startListener } from './support/processes';

const COUNTER = join(import.meta.dirname, 'servers/counter-server.mjs');
const SAMPLE = join(import.meta.dirname, 'cases/format-1.wirelens');

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const control = async (url: string, action: string) =>
  (await fetch(new URL(`/control/${action}`, url), { method: 'POST' })).json();
const sessionBar = (page: Page) => page.getByRole('status', { name: 'About this session' });

const run = ({ home }: App, ...args: string[]) =>
  spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8', env: { ...process.env, WIRELENS_HOME: home } });

async function choose(page: Page, menu: string, item: string) {
  await button(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

async function answer(page: Page, text: string) {
  await page.getByRole('dialog').getByRole('textbox').fill(text);
  await page.keyboard.press('Enter');
}

async function drop(page: Page, name: string, text: string) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.dispatchEvent('body', 'drop', { dataTransfer });
}

function storedEdits({ home }: App) {
  const folder = join(home, 'sessions');
  return readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join();
}

/** Writes a server that leaves a file beside itself when it runs, and whose `greet` answers with `greeting`. */
function writeServer(path: string, greeting: string, otherTool: string) {
  const inputSchema = { type: 'object', properties: { who: { type: 'string' } } };
  const tools = [
    { name: 'greet', description: `Says ${greeting}`, inputSchema },
    { name: otherTool, inputSchema },
  ];
  writeFileSync(
    path,
    `require('fs').writeFileSync(__filename + '.ran', '');
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      const result = {
        initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'greeter', version: '1' } },
        'tools/list': { tools: ${JSON.stringify(tools)} },
        'tools/call': { content: [{ type: 'text', text: '${greeting} ' + params?.arguments?.who }] },
      }[method];
      const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
    });`,
  );
}

async function greet(app: App) {
  const path = join(app.home, 'greeter.cjs');
  writeServer(path, 'Hello', 'old');
  const page = await app.open();
  await connect(page, nodeCommand(path));
  await openTool(page, 'greet');
  await expect(await call(page, { who: 'world' })).toContainText('Hello world');
  return { page, path };
}

test('after kill -9 the tool, draft, filter and note are back, and the session goes on', async ({ app, servers }) => {
  const url = await servers.node([COUNTER]);
  let page = await app.open();
  await connect(page, url);
  await openTool(page, 'count');
  await expect((await call(page)).getByText('1', { exact: true })).toBeVisible();
  await button(page, 'Only tool calls').click();
  await logRows(page, 'tools/call').click();
  await page.keyboard.press('ControlOrMeta+Shift+M');
  await answer(page, 'The first count');
  await button(page, '_meta').click();
  await field(page, '_meta as JSON').fill('{"ratio":1.10}');
  await expect.poll(() => storedEdits(app)).toContain('ratio');
  await app.kill();

  page = await app.restart();
  await expect(field(page, '_meta as JSON')).toHaveValue('{"ratio":1.10}');
  await expect(pane(page, 'Result').getByText('1', { exact: true })).toBeVisible();
  await expect(logRows(page, 'tools/call')).toContainText('The first count');
  await expect(page.getByRole('note')).toHaveText('The first count');
  await expect(button(page, 'Only tool calls')).toHaveAttribute('aria-pressed', 'true');
  await page.keyboard.press('ControlOrMeta+Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click();
  await expect(statusBar(page)).toContainText('Connected');
  await expect((await call(page)).getByText('2', { exact: true })).toBeVisible();
  expect(await control(url, 'state')).toMatchObject({ initialize: 1, calls: 2, deleted: 0 });

  // The new call takes over the details unless a row is chosen.
  await logRows(page, 'The first count').click();
  await button(page, 'Remove the note').click();
  await expect(page.getByText('The first count')).toHaveCount(0);
});

test('a forgotten session is replaced only when asked, and a session can be joined and ended', async ({
  app,
  servers,
}) => {
  const url = await servers.node([COUNTER]);
  const page = await app.open();
  await connect(page, url);
  const actions = `Actions for ${new URL(url).host}`;
  await openTool(page, 'count');
  await choose(page, actions, 'Disconnect');
  await expect(button(page, 'Resume')).toBeVisible();
  await control(url, 'forget');
  await button(page, 'Resume').click();
  await expect(page.getByRole('alert')).toContainText('has forgotten this session');
  await button(page, 'New session').click();
  await expect(statusBar(page)).toContainText('Connected');
  await expect((await call(page)).getByText('1', { exact: true })).toBeVisible();

  await choose(page, actions, 'Disconnect');
  await choose(page, actions, 'Attach to a Session Id');
  await answer(page, (await control(url, 'state')).sessions[0]);
  await expect(statusBar(page)).toContainText('Connected');
  await expect((await call(page)).getByText('2', { exact: true })).toBeVisible();
  await choose(page, actions, 'End Session');
  await expect.poll(() => control(url, 'state')).toMatchObject({ initialize: 2, deleted: 1 });
  await expect(button(page, 'Reconnect')).toBeVisible();
});

test('a server that goes away is waited for', async ({ app, servers }) => {
  const first = await startListener([COUNTER]);
  const page = await app.open();
  await connect(page, first.url).finally(() => first.stop());
  await expect(page.getByText(/Waiting for .* to come back/)).toBeVisible();
  await servers.node([COUNTER, new URL(first.url).port]);
  await expect(statusBar(page)).toContainText('Connected');
});

test('one action resumes every server, and the stateful demo keeps its tasks', async ({ app, servers }) => {
  const url = await servers.node([CLI, 'demo', '--http', '0', '--stateful']);
  let page = await app.open({ args: ['--server', 'demo'] });
  await connectAnother(page, url);
  await expect(statusBar(page)).toContainText('stateful');
  await openTool(page, 'add_task');
  await expect(await call(page, { title: 'One' })).toContainText('T-4');
  await expect.poll(() => storedEdits(app)).toContain('One');
  page = await app.restart();
  await expect(field(page, 'title')).toHaveValue('One');
  await button(page, 'Resume all').click();
  await expect(page.getByRole('tree').getByRole('img', { name: 'Connected', exact: true })).toHaveCount(2);
  await expect(statusBar(page)).toContainText('Connected');
  await expect(await call(page)).toContainText('T-5');
});

test('sessions are named, listed, reopened and deleted', async ({ app }) => {
  const { page } = await greet(app);
  await statusBar(page).getByRole('button', { name: 'greeter' }).click();
  await answer(page, 'Greetings');
  await button(page, 'Start an empty session').click();
  const listed = pane(page, 'Recent sessions').getByRole('button', { name: /^Greetings/ });
  await expect(listed).toContainText(/\d.* · [\d.]+ .?B · greeter/);
  await listed.click();
  await expect(field(page, 'who')).toHaveValue('world');
  await pane(page, 'Sessions')
    .getByRole('button', { name: /^Sessions/ })
    .click();
  await choose(page, 'Session actions: Greetings', 'Delete');
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(connectBox(page)).toBeVisible();
  await expect.poll(() => storedEdits(app)).not.toContain('Greetings');
});

test('a saved file opens elsewhere by drop, picker and argument, and runs nothing', async ({
  app,
  context,
  host,
}, info) => {
  test.skip(host === 'desktop', 'The native save dialog cannot be driven.');
  const { page, path } = await greet(app);
  const file = join(app.home, 'shared.wirelens');
  const download = page.waitForEvent('download');
  await button(page, 'Save the session as a file').click();
  await (await download).saveAs(file);
  await app.quit();
  rmSync(`${path}.ran`);

  for (const way of ['drop', 'picker', 'argument']) {
    const colleague = new App(host, info.outputPath(way), context);
    try {
      const theirs = await colleague.open({ args: way === 'argument' ? [file] : [] });
      if (way !== 'argument') await expect(connectBox(theirs)).toBeVisible();
      if (way === 'drop') await drop(theirs, 'shared.wirelens', readFileSync(file, 'utf8'));
      if (way === 'picker') {
        const [chooser] = await Promise.all([
          theirs.waitForEvent('filechooser'),
          button(theirs, 'Open a session file…').click(),
        ]);
        await chooser.setFiles(file);
      }
      await expect(field(theirs, 'who')).toHaveValue('world');
      await expect(pane(theirs, 'Result')).toContainText('Hello world');
      await expect(logRows(theirs, 'tools/call')).toHaveCount(1);
      await expect(theirs.getByRole('treeitem', { name: 'old' })).toBeVisible();
      if (way === 'argument') await expect(sessionBar(theirs)).toContainText(file);
    } finally {
      await colleague.quit();
    }
    expect([existsSync(`${path}.ran`), colleague.problems]).toEqual([false, []]);
  }
});

test('a damaged file with a misshapen window state still opens', async ({ app }) => {
  const file = join(app.home, 'odd.wirelens');
  copyFileSync(SAMPLE, file);
  const desk = JSON.stringify({
    selection: { serverId: 7 },
    drafts: [null],
    collapsed: {},
    log: { query: 1, activeId: 1e9 },
  });
  const state = JSON.stringify({ type: 'state', time: 0, connection: 0, state: { name: 'Odd', desk } });
  writeFileSync(file, `not a record\n${state}\n`, { flag: 'a' });
  const page = await app.open({ args: [file] });
  await expect(sessionBar(page)).toContainText('1 damaged line');
  await expect(statusBar(page)).toContainText('Odd');
  await drop(page, 'newer.wirelens', '{"wirelens":3,"format":"recording"}\n');
  await expect(page.getByText('Update Wirelens')).toBeVisible();
  await expect(logRows(page, 'add_task').first()).toBeVisible();
});

test('a restart keeps the tool, its arguments and the log, and shows what changed', async ({ app }) => {
  const { page, path } = await greet(app);
  writeServer(path, 'Goodbye', 'new');
  await page.keyboard.press('ControlOrMeta+Shift+Enter');
  const summary = page.getByRole('status', { name: 'Changes since an earlier connection' });
  await expect(summary.getByRole('listitem')).toHaveText(['changed greet', 'added new', 'removed old']);
  await expect(page.getByRole('treeitem').first()).toContainText('3 changes');
  await expect(page.getByRole('treeitem', { name: 'new' })).toContainText('added');
  await expect(await call(page)).toContainText('Goodbye world');
  await expect(logRows(page, 'tools/call')).toHaveCount(2);
  await button(page, 'Dismiss the changes').click();
  await expect(page.getByRole('tree')).not.toContainText('change');
});

test('the stateful demo gives each session its own tasks, and needs HTTP', async ({ app, servers }) => {
  const url = await servers.node([CLI, 'demo', '--http', '0', '--stateful']);
  const addTask = () => run(app, 'call', 'add_task', '{"title":"One"}', url).stdout;
  expect([addTask(), addTask()]).toEqual([expect.stringContaining('T-4'), expect.stringContaining('T-4')]);
  expect(run(app, 'demo', '--stateful')).toMatchObject({ status: 2, stderr: expect.stringContaining('needs --http') });
});

test('the stateful demo replays what a stream missed', async ({ servers }) => {
  const url = await servers.node([CLI, 'demo', '--http', '0', '--stateful']);
  const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params });
  const opened = await fetch(url, { method: 'POST', headers, body });
  const [, firstId] = /^id: (.+)$/m.exec(await opened.text());
  const session = { 'mcp-session-id': opened.headers.get('mcp-session-id'), 'last-event-id': firstId };
  const replay = await fetch(url, { headers: { ...headers, ...session } });
  await fetch(url, { method: 'DELETE', headers: session });
  expect((await replay.text()).match(/wirelens-demo/g)).toHaveLength(1);
});

test('a call that watching repeats shows its new result', async ({ app }) => {
  const { page, path } = await greet(app);
  await page.keyboard.press('ControlOrMeta+,');
  await page.getByRole('tab', { name: 'Watch' }).click();
  await page.getByRole('checkbox', { name: /Restart/ }).check();
  await page.getByRole('checkbox', { name: /repeat/ }).check();
  await page.getByRole('dialog').locator('[type=submit]').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  writeServer(path, 'Goodbye', 'old');
  await expect(pane(page, 'Result')).toContainText('Goodbye world');
});

test('a dropped configuration is offered for import', async ({ app }) => {
  const page = await app.open();
  await expect(connectBox(page)).toBeVisible();
  await drop(page, 'mcp.json', JSON.stringify({ mcpServers: { notes: { command: 'node', args: ['notes.js'] } } }));
  await expect(page.getByRole('dialog')).toContainText('notes.js');
});

test('a session that another copy of the app is writing is marked live, and followed', async ({
  app,
  context,
  host,
}) => {
  test.skip(host === 'desktop', 'Two desktop windows cannot be driven at once.');
  const { page } = await greet(app);
  const second = new App(host, app.home, context);
  try {
    const follower = await second.open();
    const listed = pane(follower, 'Recent sessions').getByRole('listitem');
    await expect(listed).toContainText('live');
    await listed.getByRole('button', { name: /^greeter/ }).click();
    await expect(sessionBar(follower)).toContainText('Following live');
    await call(page, { who: 'again' });
    await expect(logRows(follower, 'again')).toBeVisible();
  } finally {
    await second.quit();
  }
});
