import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from './support';
import { call, openTool } from './support/actions';
import { unpack } from './support/pack';
import { startListener, startNode } from './support/processes';

test.skip(({ host }) => host !== 'browser', 'The unpacked copy has no Electron beside it.');

test('the packed tarball holds built files only, and runs away from the checkout', async ({ page }) => {
  const scratch = mkdtempSync(join(tmpdir(), 'wirelens-test-'));
  const env = { WIRELENS_HOME: join(scratch, 'home'), WIRELENS_SECRETS: 'file' };
  const folder = join(scratch, 'a folder with spaces');
  mkdirSync(folder);
  let host;
  try {
    const { root, files } = unpack('.', folder);
    const rest = files.filter((path) => !/^dist\/(node|renderer)\//.test(path));
    expect(rest.sort()).toEqual(['LICENSE', 'README.md', 'assets/icon.png', 'package.json']);
    expect(files.filter((path) => /\.(tsx?|map)$/.test(path))).toEqual([]);

    const read = (path) => readFileSync(join(root, path), 'utf8');
    const { bin, main, dependencies } = JSON.parse(read('package.json'));
    expect(files).toContain(main);
    expect(Object.keys(dependencies)).toEqual(['electron']);
    expect(read(bin.wirelens)).toMatch(/^#!\/usr\/bin\/env node\n/);
    expect(read('dist/node/licences/libraries.md')).toContain('## commander');
    expect(read('dist/renderer/licences/libraries.md')).toContain('## monaco-editor');
    expect(read('dist/renderer/licences/inter.txt')).toContain('Open Font License');

    const cli = join(root, bin.wirelens);
    const throughTap = [process.execPath, cli, 'tap', '--', process.execPath, cli, 'demo'];
    const command = startNode([cli, 'call', 'list_tasks', '--env', 'WIRELENS_HOME', '--', ...throughTap], env);
    expect(await command.closed, command.output.stderr).toBe(0);
    expect(command.output.stdout).toContain('T-1');

    host = await startListener([cli, '--browser', '--no-open', '--server', 'demo'], env);
    await page.goto(host.url);
    await openTool(page, 'add_task');
    await expect(await call(page, { title: 'Packed' })).toContainText('T-4');
  } finally {
    await host?.stop();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
});
