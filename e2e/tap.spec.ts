import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { splitCommandLine } from '#shared/servers/command-line';
import { expect, test } from './support';
import { call, connect, connectBox, field, logRows, pane, statusBar } from './support/actions';
import { CLI } from './support/processes';

const hosts = [];
test.afterEach(() => Promise.all(hosts.splice(0).map((host) => host.close())));

async function startHost(transport) {
  const host = new Client({ name: 'editor', version: '1' });
  hosts.push(host);
  await host.connect(transport);
  await host.listTools();
  return host;
}

const tappedDemo = (app) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'tap', '--name', 'tasks', '--', process.execPath, CLI, 'demo'],
    env: { WIRELENS_HOME: app.home },
  });
const addTask = (host, title) => host.callTool({ name: 'add_task', arguments: { title } });
const offers = (page) => page.getByRole('status', { name: 'Tapped runs' });
const showRun = (page) => offers(page).getByRole('button', { name: 'Show the new run' }).click();

async function openSnippet(page) {
  await page.getByRole('treeitem').first().click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Tap in a Host…' }).click();
  const text = await page.getByRole('group', { name: 'Configuration' }).innerText();
  return Object.values(JSON.parse(text).mcpServers)[0];
}

test('an open app offers each tapped run, and follows it live', async ({ app }) => {
  const page = await app.open();
  await expect(connectBox(page)).toBeVisible();
  const host = await startHost(tappedDemo(app));
  await expect(offers(page)).toContainText('A host started tasks');
  await showRun(page);
  await expect(page.getByRole('treeitem', { name: 'add_task' })).toBeVisible();
  await expect(offers(page)).toBeHidden();
  await expect(statusBar(page)).toContainText('In use by a host');
  await expect(page.getByRole('group', { name: 'About the server' })).toBeVisible();
  await expect(page.getByRole('group', { name: 'About the client' })).toBeHidden();
  await addTask(host, 'First run');
  await expect(logRows(page, 'add_task')).toHaveCount(1);

  await host.close();
  await expect(logRows(page, 'exited with code 0')).toBeVisible();
  await startHost(tappedDemo(app));
  await expect(offers(page)).toContainText('A host restarted tasks');
  await pane(page, 'Sessions').getByRole('button', { expanded: false }).click();
  await expect(pane(page, 'Sessions').getByRole('listitem')).toHaveCount(2);
  await showRun(page);
  await expect(logRows(page, 'add_task')).toHaveCount(0);
  await expect(logRows(page, 'tools/list')).toHaveCount(1);
});

test('a call that was tapped before the app opened goes into a form, and runs after the review', async ({ app }) => {
  await addTask(await startHost(tappedDemo(app)), 'From the editor');
  const page = await app.open();
  await showRun(page);
  await expect(logRows(page, 'add_task')).toBeVisible();
  // Connecting goes on in a copy of the run. With slow timers held, the draft is certainly unsaved by then.
  await page.evaluate(() => {
    const start = window.setTimeout;
    window.setTimeout = (run, ms, ...rest) => start(run, ms > 100 ? 2 ** 30 : ms, ...rest);
  });
  await logRows(page, 'add_task').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Open in form' }).click();
  await expect(field(page, 'title')).toHaveValue('From the editor');
  await pane(page, 'Tool').getByRole('button', { name: 'Connect', exact: true }).click();
  await expect(page.getByText(`${CLI} demo`)).toBeVisible();
  await page.getByRole('button', { name: 'Trust and connect' }).click();
  await expect(statusBar(page)).toContainText('Connected');
  await expect(field(page, 'title')).toHaveValue('From the editor');
  await expect(await call(page, { title: 'From the form' })).toContainText('From the form');
  // The host listed only tools, so nothing says that the resources and prompts are new.
  await expect(page.getByRole('treeitem', { name: 'plan_day' })).toHaveText('plan_day');
  await expect(page.getByRole('status', { name: 'Changes since an earlier connection' })).toBeHidden();
});

test("a command's snippet holds no secret, and works from a host with no PATH", async ({ app }) => {
  const page = await app.open();
  await connect(page, `API_TOKEN=tok-1234-abcd "${process.execPath}" "${CLI}" demo`);
  const entry = await openSnippet(page);
  expect(entry.env.API_TOKEN).toBe('${API_TOKEN}');
  await page.getByRole('button', { name: 'Done', exact: true }).click();
  await addTask(await startHost(new StdioClientTransport({ ...entry, env: { ...entry.env, PATH: '' } })), 'Tapped');
  await showRun(page);
  await expect(logRows(page, 'add_task')).toHaveCount(1);
});

test("a URL's snippet names the tap that its command starts", async ({ app, servers }) => {
  const page = await app.open();
  await connect(page, await servers.demo());
  const { url } = await openSnippet(page);
  const words = splitCommandLine(await page.getByRole('group', { name: 'Command' }).innerText());
  await page.getByRole('button', { name: 'Done', exact: true }).click();
  expect(await servers.node(words.slice(words.indexOf(CLI)), { WIRELENS_HOME: app.home })).toBe(url);
  await addTask(await startHost(new StreamableHTTPClientTransport(new URL(url))), 'Tapped');
  await showRun(page);
  await expect(logRows(page, 'add_task')).toContainText('200');
});
