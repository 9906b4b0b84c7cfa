import { fileURLToPath } from 'node:url';
import { expect, test } from './support';
import { call, connect, logRows, openTool, pane, statusBar } from './support/actions';

const script = {
  revision: '2025-11-25',
  replies: {
    initialize: [
      '{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"sums","version":"1"}}',
    ],
    'tools/list': [
      JSON.stringify({
        tools: [
          {
            name: 'total',
            inputSchema: { type: 'object' },
            outputSchema: { type: 'object', properties: { sum: { type: 'integer' } } },
          },
          { name: 'add up', inputSchema: { type: 'object' } },
        ],
      }),
    ],
    'tools/call': [
      { before: ['adding'], result: '{"content":[{"type":"text","text":"3"}],"structuredContent":{"sum":"3"}}' },
    ],
  },
};
const SCRIPTED = fileURLToPath(new URL('servers/scripted-server.mjs', import.meta.url));

test('a finding marks its row, is explained, is found from the panel, and can be muted', async ({ app }) => {
  const page = await app.open({ args: ['--', process.execPath, SCRIPTED, JSON.stringify(script)] });
  const count = statusBar(page).getByRole('button', { name: /finding/ });
  await expect(count).toHaveText('1 finding');
  await openTool(page, 'total');
  await call(page);
  await expect(count).toHaveText('3 findings');
  await expect(logRows(page, 'adding')).toContainText('stdout-not-protocol');

  await count.click();
  const panel = pane(page, 'Findings');
  await expect(panel.getByRole('listitem')).toHaveText([
    /MUST.*tool-output-mismatch1/,
    /MUST.*stdout-not-protocol1/,
    /SHOULD.*tool-name-format1/,
  ]);
  await panel.getByRole('button', { name: 'does not match its outputSchema' }).click();
  await expect(page.getByRole('combobox', { name: 'Filter the log' })).toHaveValue('rule:tool-output-mismatch');
  await expect(page.getByTestId('log-count')).toContainText('1 of');
  const explanation = pane(page, 'Row details').getByRole('article');
  await expect(explanation).toContainText('structuredContent/sum: Must be an integer, not a string.');
  await expect(explanation.getByRole('link', { name: 'Specification' })).toHaveAttribute(
    'href',
    /2026-07-28\/server\/tools$/,
  );

  await explanation.getByRole('button', { name: 'Mute' }).click();
  await expect(count).toHaveText('2 findings');
  await expect(explanation).toBeHidden();
  await expect(page.getByTestId('log-count')).toContainText('0 of');
  await panel.getByRole('button', { name: 'Unmute' }).click();
  await expect(logRows(page, 'tools/call')).toContainText('tool-output-mismatch');
});

test('a sound server has no findings, and the panel opens by keyboard', async ({ app }) => {
  const page = await app.open();
  await connect(page, 'demo');
  await expect(logRows(page, 'tools/list')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Shift+U');
  await expect(pane(page, 'Findings')).toContainText('None so far');
  await expect(statusBar(page)).toContainText('No findings');
});
