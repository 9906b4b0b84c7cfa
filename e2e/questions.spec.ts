import { expect, EVERYTHING, nodeCommand, test } from './support';
import { call, connect, logRows, openTool, pane } from './support/actions';

for (const revision of ['2026-07-28', '2025-11-25']) {
  test(`delete_task asks for confirmation in ${revision}, grouped with its call`, async ({ app, servers }) => {
    const page = await app.open({ args: [await servers.demo(), '--protocol', revision] });
    const question = pane(page, 'Question');
    await openTool(page, 'delete_task');
    const result = await call(page, { task_id: 'T-1' });
    await expect(question.getByRole('alert')).toContainText(/127\.0\.0\.1.* asks for input/);
    await question.getByRole('button', { name: 'Decline' }).click();
    await expect(result).toContainText(/"deleted": ?false/);

    await call(page);
    await expect(question).toContainText('Delete T-1');
    const calls = logRows(page, /tools\/call delete_task/).filter({
      hasNot: page.getByRole('img', { name: /Part of/ }),
    });
    await expect(calls).toHaveCount(2);
    await calls.last().click();
    await expect(pane(page, 'Row details')).toContainText('delete_task');
    await question.getByRole('button', { name: 'true' }).click();
    await question.getByRole('button', { name: 'Accept' }).click();
    await expect(result).toContainText(/"deleted": ?true/);
    await expect(question).toBeHidden();

    const part = page.getByRole('img', { name: `Part of row ${await calls.last().getAttribute('data-row')}` });
    const followUp = logRows(page, revision === '2026-07-28' ? 'tools/call' : 'elicitation/create').filter({
      has: part,
    });
    await expect(followUp).toHaveAttribute('data-related');
  });
}

test('the person writes, queues and refuses sampling replies', async ({ app }) => {
  const page = await app.open();
  const question = pane(page, 'Question');
  await connect(page, nodeCommand(EVERYTHING, 'stdio'));
  await openTool(page, 'trigger-elicitation-request');
  await call(page);
  await expect(question).toContainText('asks for input');
  await openTool(page, 'trigger-sampling-request');
  const result = await call(page, { prompt: 'Name a colour' });
  await expect(question).toContainText('1 of 2');
  await question.getByRole('button', { name: 'Next question' }).click();
  for (const text of ['Name a colour', 'You are a helpful test server.', 'maxTokens 100'])
    await expect(question.getByText(text)).toBeVisible();
  await question.getByRole('textbox', { name: 'Reply' }).fill('Vermilion');
  await question.getByRole('button', { name: 'Previous question' }).click();
  await question.getByRole('button', { name: 'Cancel' }).click();
  await question.getByRole('button', { name: 'Send reply' }).click();
  await expect(result).toContainText(/LLM sampling result.*Vermilion/s);

  await call(page);
  await question.getByRole('tab', { name: 'JSON' }).click();
  await question.getByRole('textbox', { name: 'Reply as JSON' }).fill('{');
  await question.getByRole('button', { name: 'Send reply' }).click();
  await expect(question).toContainText('The answer is not valid JSON');
  await question.getByRole('button', { name: 'Refuse' }).click();
  await expect(result).toContainText('User rejected sampling request');
});

test('a URL opens only on a click, and only if it is http or https', async ({ app, servers }) => {
  const page = await app.open();
  const question = pane(page, 'Question');
  const address = new URL(await servers.demo());
  await connect(page, nodeCommand(EVERYTHING, 'stdio'));
  await openTool(page, 'trigger-url-elicitation');
  const result = await call(page, { url: 'file:///no-such-page' });
  await expect(question.getByRole('button', { name: 'Open', exact: true })).toBeDisabled();
  await question.getByRole('button', { name: 'Decline' }).click();
  await expect(result).toContainText('decline');

  await call(page, { url: address.href });
  await expect(question).toContainText(`The page is on ${address.host}`);
  expect(page.context().pages()).toHaveLength(1);
  const opened = page.context().waitForEvent('request', (request) => request.url() === address.href);
  await question.getByRole('button', { name: 'Open', exact: true }).click();
  await opened;
  await expect(result).toContainText('accept');
});

test('the overview describes the server, and changes roots and the log level live', async ({ app }) => {
  const page = await app.open();
  await connect(page, nodeCommand(EVERYTHING, 'stdio'));
  const server = pane(page, 'Server');
  const fact = (name: string) => server.getByRole('group', { name, exact: true });
  await expect(fact('Server')).toContainText('mcp-servers/everything');
  await expect(fact('Capabilities')).toContainText('tools: listChanged');
  await expect(fact('Tool definitions')).toContainText(/\d KB largest/i);

  await server.getByLabel('Log level').selectOption('debug');
  await expect(logRows(page, 'logging/setLevel')).toContainText('ok');
  await server.getByRole('button', { name: 'Add root' }).click();
  await server.getByLabel('URI of root 1').fill('file:///projects/lantern');
  await server.getByRole('button', { name: 'Apply roots' }).click();
  await expect(logRows(page, /notifications\/message.*1 root/)).toHaveAttribute('data-level', 'info');

  await fact('Client').getByRole('button').click();
  await expect(page.getByRole('dialog').getByLabel('Client name')).toHaveValue('wirelens');
  await page.keyboard.press('Escape');
  await openTool(page, 'get-roots-list');
  await expect(await call(page)).toContainText('file:///projects/lantern');

  await page.getByRole('combobox', { name: 'Filter the log' }).fill('method:server/discover');
  await expect(page.locator('[data-row]')).toHaveCount(1);
  await expect(logRows(page, 'server/discover')).toHaveAttribute('data-state', 'none');
});

test('the tree follows a list that the server changes', async ({ app }) => {
  const page = await app.open();
  await connect(page, nodeCommand(EVERYTHING, 'stdio'));
  await openTool(page, 'gzip-file-as-resource');
  await page.getByRole('textbox', { name: 'Find a tool, resource or prompt' }).fill('lantern');
  const added = page.getByRole('treeitem', { name: /lantern\.gz/ });
  await expect(added).toBeHidden();
  await call(page, { name: 'lantern.gz', data: 'data:text/plain,light' });
  await expect(added).toBeVisible();
});
