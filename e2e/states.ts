// The main states of the window. Each walk calls `at` with the name of every state that it reaches.
import { expect, nodeCommand } from './support';
import {
  call,
  connect,
  connectBox,
  goTo,
  inspectResult,
  logRows,
  openTool,
  pane,
  statusBar,
  submitTarget,
} from './support/actions';

async function openDemo(app, servers) {
  const page = await app.open({ args: [await servers.demo()] });
  await expect(statusBar(page)).toContainText('Connected');
  return page;
}

async function visitDialog(page, at, command) {
  await goTo(page, command);
  await expect(page.getByRole('dialog')).not.toHaveAccessibleName('Go to anything');
  await at(command);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
}

export const WALKS = {
  async 'starting and failing'({ app }, at) {
    const page = await app.open();
    await expect(connectBox(page)).toBeVisible();
    await at('first screen');
    for (const command of ['Import Servers', 'New Saved Server', 'Keyboard Shortcuts'])
      await visitDialog(page, at, command);
    await submitTarget(page, nodeCommand('-e', 'throw new Error("No database")'));
    await expect(statusBar(page)).toContainText('Failed');
    await at('failed connection');
  },

  async 'calling and inspecting'({ app, servers }, at) {
    const page = await openDemo(app, servers);
    await expect(pane(page, 'Server')).toContainText('Capabilities');
    await at('overview');
    await openTool(page, 'add_task');
    await expect(await call(page, { title: 'Tag v1.2' })).toContainText('T-4');
    await expect(await inspectResult(page, 'Message')).toContainText('Tag v1.2');
    await at('result');
    await pane(page, 'Result').getByRole('tab', { name: 'Structured' }).click();
    await expect(await inspectResult(page, 'Headers')).toContainText(/mcp-name/i);
    await at('headers');
    await logRows(page, 'add_task').click({ button: 'right' });
    await expect(page.getByRole('menu')).toBeVisible();
    await at('row menu');
    await page.keyboard.press('Escape');
    await page.keyboard.press('ControlOrMeta+k');
    await expect(page.getByRole('listbox', { name: 'Matches' })).toBeVisible();
    await at('palette');
    await page.keyboard.press('Escape');
    await goTo(page, 'Statistics');
    await goTo(page, 'Compose a Raw Message');
    await expect(pane(page, 'Composer')).toContainText('tools/list');
    await at('composer and statistics');
  },

  async 'the dialogs of a server'({ app, servers }, at) {
    const page = await openDemo(app, servers);
    await openTool(page, 'list_tasks');
    await expect(await call(page)).toContainText('T-1');
    for (const command of ['Settings', 'Export the Log', 'Tap in a Host', 'Repeat the Call', 'Remove'])
      await visitDialog(page, at, command);
    await goTo(page, 'Replay a Fixture');
    await expect(pane(page, 'Replay')).toContainText('Drop a fixture here');
    await at('no fixture');
    await goTo(page, 'Compare Tools');
    await expect(pane(page, 'Compare the tools')).toContainText('This is the first connection');
    await at('compare tools');
  },

  async 'the secrets in a file'({ app, servers }, at) {
    const page = await openDemo(app, servers);
    await openTool(page, 'add_task');
    await expect(await call(page, { title: 'Rotate ghp_u7Kd92LmQx4Tz8Rb1Vn6Yc3Hs5Wf0Jp2Ae9G' })).toContainText('T-4');
    for (const command of ['Export the Log', 'Save the Session As']) {
      await goTo(page, command);
      await expect(pane(page, 'Secrets').getByRole('table')).toBeVisible();
      await at(`${command}, with secrets`);
      await page.keyboard.press('Escape');
    }
  },

  async 'questions and checks'({ app, servers }, at) {
    const page = await openDemo(app, servers);
    await openTool(page, 'delete_task');
    await call(page, { task_id: 'T-1' });
    await expect(pane(page, 'Question')).toBeVisible();
    await at('question');
    await pane(page, 'Question').getByRole('button', { name: 'Decline' }).click();
    await goTo(page, 'Check the Server');
    await expect(pane(page, 'Check')).toContainText('passed');
    await at('check');
    await goTo(page, 'Sequence Diagram', 'Show or Hide the Sequence Diagram');
    await expect(pane(page, 'Sequence diagram')).toBeVisible();
    await at('diagram');
  },

  async 'the tour, a replay and a sign-in'({ app, servers }, at) {
    const page = await app.open();
    await page.getByRole('group', { name: 'Tour of the classic faults' }).getByRole('button').first().click();
    await expect(logRows(page, 'tools/list').first()).toBeVisible();
    await at('tour');
    await goTo(page, 'Replay a Fixture');
    const fixture = [
      { request: { body: { method: 'prompts/list' } }, response: { body: { result: { prompts: [] } } } },
    ];
    const buffer = Buffer.from(JSON.stringify(fixture));
    await page.getByLabel('Fixture file').setInputFiles({ name: 'prompts.json', mimeType: 'application/json', buffer });
    await page.getByRole('button', { name: 'Replay', exact: true }).click();
    await expect(page.locator('.monaco-diff-editor')).toContainText('plan_day');
    await at('replay');
    await goTo(page, 'Start an Empty Session');
    await submitTarget(page, await servers.node(['e2e/servers/auth-server.mjs', 'consent-page']));
    await expect(page.getByRole('button', { name: 'Sign in with the browser' })).toBeVisible();
    await at('sign-in');
  },

  async 'findings and a crash'({ app }, at) {
    const page = await app.open();
    await connect(page, nodeCommand('e2e/servers/unruly-server.mjs'));
    await openTool(page, 'noisy');
    await call(page);
    await logRows(page, 'server starting').first().click();
    await goTo(page, 'Show or Hide Findings');
    await expect(pane(page, 'Findings')).toBeVisible();
    await at('findings');
    await openTool(page, 'crash');
    await expect(await call(page)).toContainText('No answer');
    await at('crash');
    await page.keyboard.press('F8');
    await expect(page.getByRole('button', { name: 'End the presentation' })).toBeAttached();
    await at('presentation');
  },
};
