import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import { entriesOn } from './entry-steps';
import { EVERYTHING, expect, nodeCommand, test } from './support';
import { connect, pane, submitTarget } from './support/actions';

const FILESYSTEM = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'));
const MEMORY = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-memory/dist/index.js'));

/** Holds the tree's counts against what the test has opened, so that nothing a server lists is left out. */
async function expectAllOpened(page: Page, opened: Set<string>) {
  await page.setViewportSize({ width: 1440, height: 1600 });
  await expect(page.getByRole('treeitem', { level: 3 })).toHaveCount(opened.size);
}

test('every tool, resource and prompt of server-everything works', async ({ app }) => {
  test.slow();
  const page = await app.open();
  await connect(page, nodeCommand(EVERYTHING, 'stdio'));
  const { form, result, field, button, opened, open, fill, send, run, expectSuggestions } = entriesOn(page);
  const question = pane(page, 'Question');
  const answer = (name: string) => question.getByRole('button', { name, exact: true }).click();

  await run('echo', { message: 'hello' }, 'Echo: hello');
  await run('get-sum', { a: '2', b: '40' }, 'is 42');
  await run('get-env', {}, 'PATH');
  await run('get-annotated-message', { messageType: 'success' }, 'Operation completed');
  await run('get-structured-content', { location: 'Chicago' }, /Matches outputSchema.*humidity/s);
  await run('get-roots-list', {}, 'no roots are currently configured');
  await run('get-resource-reference', {}, /dynamic\/text\/1.*plaintext resource/s);
  await run('get-tiny-image', {}, 'image/png');
  await expect(result.getByRole('img', { name: 'Image in the result' })).toHaveJSProperty('naturalWidth', 20);
  await run('get-resource-links', { count: '2' }, 'Resource link');
  await result.getByRole('button', { name: 'Read the resource' }).last().click();
  await expect(result).toContainText('Resource 2: This is a plaintext');
  await run(
    'gzip-file-as-resource',
    { data: 'data:text/plain,hello', outputType: 'resource' },
    '25 B · application/gzip',
  );
  await run('trigger-long-running-operation', { duration: '0.2', steps: '2' }, 'operation completed');
  await run('toggle-simulated-logging', {}, 'Started');
  await run('toggle-simulated-logging', {}, 'Stopped');

  await open('trigger-sampling-request');
  await send({ prompt: 'Name a tree' });
  await question.getByRole('textbox', { name: 'Reply' }).fill('Rowan');
  await answer('Send reply');
  await expect(result).toContainText('Rowan');
  await open('trigger-elicitation-request');
  await send();
  await question.getByLabel('name', { exact: true }).fill('Tester');
  await answer('Accept');
  await expect(result).toContainText('Name: Tester');
  await open('trigger-sampling-request-async');
  await send({ prompt: 'Name a bird' });
  await question.getByRole('textbox', { name: 'Reply' }).fill('Wren');
  await answer('Send reply');
  await expect(result).toContainText(/COMPLETED.*Wren/s);
  await open('trigger-elicitation-request-async');
  await send();
  await question.getByLabel('name', { exact: true }).fill('Later');
  await answer('Accept');
  await expect(result).toContainText(/COMPLETED.*Later/s);
  await open('trigger-url-elicitation');
  await send({ url: 'http://127.0.0.1/sign-in', errorPath: true });
  await expect(result).toContainText(/-32042.*https:\/\/modelcontextprotocol.io/);
  await send();
  await answer('Accept only');
  await expect(result).toContainText('completed the URL elicitation');
  await open('simulate-research-query');
  await expect(field('As a task')).toBeChecked();
  await send({ topic: 'ferns', ambiguous: true });
  await expect(field('Task')).toContainText(/Gathering|Analyzing/);
  await question.getByLabel('interpretation', { exact: true }).selectOption({ index: 1 });
  await answer('Accept');
  await expect(result).toContainText('Research Report: ferns');

  await run('simple-prompt', {}, 'a simple prompt');
  await run('args-prompt', { city: 'Oslo' }, 'weather in Oslo');
  await run('resource-prompt', { resourceType: 'Text', resourceId: '3' }, 'Resource 3: This is a plaintext');
  await open('completable-prompt');
  await fill({ department: 'Sales' });
  await expectSuggestions('name', ['David', 'Eve', 'Frank']);
  await run('completable-prompt', { name: 'Eve' }, 'promote Eve to the head of the Sales team');

  await run('demo://resource/dynamic/blob/{resourceId}', { resourceId: '7' }, /B · .*dynamic\/blob\/7/);
  await run('demo://resource/dynamic/text/{resourceId}', { resourceId: '8' }, 'Resource 8: This is a plaintext');
  await button('Subscribe').click();
  await expect(button('Unsubscribe')).toBeVisible();
  await run('toggle-subscriber-updates', {}, 'Started');
  await open('demo://resource/dynamic/text/{resourceId}');
  // The first update came while it was closed, and the second comes while it is open.
  await expect(form).toContainText('updated ×2');
  await expect.poll(() => result.getByRole('option').count()).toBeGreaterThanOrEqual(3);
  await button('Unsubscribe').click();
  for (const name of ['architecture', 'extension', 'features', 'how-it-works', 'instructions', 'startup', 'structure'])
    await run(`demo://resource/static/document/${name}.md`, {}, /text\/markdown.*Everything Server/s);
  // The gzip tool adds its output to the list.
  await run('demo://resource/session/README.md.gz', {}, '25 B · application/gzip');
  await expectAllOpened(page, opened);
});

test('every tool of server-filesystem works', async ({ app }) => {
  const folder = join(app.home, 'files');
  await mkdir(folder);
  await writeFile(join(folder, 'blob.bin'), Buffer.from([0, 255, 128]));
  const path = join(folder, 'note.txt');
  const destination = join(folder, 'inner', 'moved.txt');
  const page = await app.open();
  await connect(page, nodeCommand(FILESYSTEM, folder));
  const { opened, run } = entriesOn(page);
  await run('list_allowed_directories', {}, /Allowed directories:.*files/s);
  await run('write_file', { path, content: 'red fern' }, 'Successfully wrote');
  await run('read_file', { path }, 'red fern');
  await run('edit_file', { path, edits: [{ oldText: 'red', newText: 'green' }] }, '+green fern');
  await run('read_text_file', { path }, 'green fern');
  await run('read_multiple_files', { paths: [path] }, 'green fern');
  await run('read_media_file', { path: join(folder, 'blob.bin') }, '3 B · application/octet-stream');
  await run('get_file_info', { path }, 'size: 10');
  await run('create_directory', { path: join(folder, 'inner') }, 'Successfully created');
  await run('move_file', { source: path, destination }, 'Successfully moved');
  await run('list_directory', { path: folder }, '[DIR] inner');
  await run('list_directory_with_sizes', { path: folder }, /blob.bin\s+3 B/);
  await run('directory_tree', { path: folder }, '"moved.txt"');
  await run('search_files', { path: folder, pattern: '**/*.txt' }, 'moved.txt');
  expect(await readFile(destination, 'utf8')).toBe('green fern');
  await expectAllOpened(page, opened);
});

test('every tool and resource of server-memory works', async ({ app }) => {
  const env = { MEMORY_FILE_PATH: join(app.home, 'memory.jsonl') };
  const page = await app.open();
  await submitTarget(
    page,
    JSON.stringify({ mcpServers: { memory: { command: process.execPath, args: [MEMORY], env } } }),
  );
  await page.getByRole('button', { name: 'Import and connect' }).click();
  await page.getByRole('button', { name: 'Trust and connect' }).click();
  const { opened, run } = entriesOn(page);
  const entities = ['fern', 'moss'].map((name) => ({ name, entityType: 'plant', observations: [] }));
  const relations = [{ from: 'fern', to: 'moss', relationType: 'shades' }];
  await run('create_entities', { entities }, /Matches outputSchema.*"moss"/s);
  await run('create_relations', { relations }, /Matches outputSchema.*"shades"/s);
  await run('add_observations', { observations: [{ entityName: 'fern', contents: ['green'] }] }, 'addedObservations');
  await run('search_nodes', { query: 'green' }, '"fern"');
  await run('open_nodes', { names: ['fern'] }, '"green"');
  await run('memory://knowledge-graph', {}, '"shades"');
  await run('delete_observations', { deletions: [{ entityName: 'fern', observations: ['green'] }] }, 'deleted');
  await run('delete_relations', { relations }, 'deleted');
  await run('delete_entities', { entityNames: ['moss'] }, 'deleted');
  await run('read_graph', {}, /"observations": \[\]\s*\}\s*\],\s*"relations": \[\]/);
  await expectAllOpened(page, opened);
});
