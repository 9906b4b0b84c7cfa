import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, startNode } from '../../e2e/support/processes';
import { READY_LINE } from './handover';

/** Runs `wirelens` with a script in the place of Electron's binary. */
function launch(script: string | undefined, args: string[] = [], env = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'wirelens-test-'));
  if (script) writeFileSync(join(folder, 'electron'), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  const launcher = startNode([CLI, ...args], {
    WIRELENS_HOME: folder,
    ELECTRON_OVERRIDE_DIST_PATH: folder,
    DISPLAY: ':stand-in',
    BROWSER: 'true',
    ...env,
  });
  onTestFinished(async () => {
    await launcher.stop();
    rmSync(folder, { recursive: true });
  });
  return { ...launcher, folder };
}

describe.runIf(process.platform === 'linux')('the launcher', () => {
  test.each([
    ['there is no display', '', { DISPLAY: '', WAYLAND_DISPLAY: '' }],
    ['Electron could not be run', undefined, {}],
    [
      'Electron ended with 127: libnss3.so is missing',
      'console.error("noise\\nlibnss3.so is missing"); process.exit(127)',
      {},
    ],
    ['chrome-sandbox to root', 'console.error("The SUID sandbox helper binary was found"); process.exit(133)', {}],
  ])('falls back to the browser with one line: %s', async (reason, script, env) => {
    const launcher = launch(script, [], env);
    expect(await launcher.waitFor('stdout', /.*\n/)).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\w+\n$/);
    await launcher.stop();
    expect(await launcher.closed).toBe(0);
    expect(launcher.output.stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(reason)]);
  });

  test('keeps secrets off the command line, forwards a signal, and ends as the window does', async () => {
    const script = `
      require('fs').writeFileSync(__dirname + '/seen.json', JSON.stringify({ argv: process.argv, env: process.env }));
      process.on('SIGTERM', () => process.exit(7));
      setInterval(() => {}, 1000);
      console.log(${JSON.stringify(READY_LINE)});`;
    const launcher = launch(script, ['--env', 'API_KEY=hunter2-hunter2', '--', 'node', 'server.js'], {
      ELECTRON_RUN_AS_NODE: '1',
    });
    await launcher.waitFor('stderr', /own window/);
    const { argv, env } = JSON.parse(readFileSync(join(launcher.folder, 'seen.json'), 'utf8'));
    expect(argv.join(' ')).not.toContain('hunter2');
    expect(env.WIRELENS_START).toContain('hunter2-hunter2');
    expect(env).not.toHaveProperty('ELECTRON_RUN_AS_NODE');
    expect(await launcher.stop('SIGINT')).toBe(7);
    expect(launcher.output.stdout).toBe('');
  });

  test('ends with the window, though a program that it opened holds its output', async () => {
    const script = `
      const waits = 'fs.watch(process.argv[1], () => process.exit()); console.log(process.argv[2]); process.send(1)';
      const stdio = ['ignore', 1, 2, 'ipc'];
      require('child_process')
        .spawn(process.execPath, ['-e', waits, __filename, ${JSON.stringify(READY_LINE)}], { stdio })
        .on('message', () => process.exit(0));`;
    expect(await launch(script).closed).toBe(0);
  });

  /** The built main script under the stand-in. Like Electron on Windows, it takes no signal. */
  const url = (path: string) => JSON.stringify(new URL(path, import.meta.url).href);
  const DEAF_APP = `
    process.on('SIGTERM', () => {});
    const standIn = ${url('../desktop/electron-stand-in.js')};
    const hook = 'export const resolve = (name, context, next) => next(name === "electron" ? ' + JSON.stringify(standIn) + ' : name, context)';
    require('module').register('data:text/javascript,' + encodeURIComponent(hook));
    import(standIn).then(async ({ app }) => {
      app.on('quit', () => process.exit(require('fs').writeFileSync(__dirname + '/quit', '') ?? 5));
      await import(${url('../../dist/node/desktop.mjs')});
      console.log(${JSON.stringify(READY_LINE)});
    });`;

  test.each([
    ['SIGINT', 5],
    ['SIGKILL', null],
  ])('has an app that takes no signal quit in order, after %s', async (signal, code) => {
    const launcher = launch(DEAF_APP);
    await launcher.waitFor('stderr', /own window/);
    expect(await launcher.stop(signal)).toBe(code);
    await expect.poll(() => existsSync(join(launcher.folder, 'quit')), { timeout: 15_000 }).toBe(true);
  });

  test('says so when the app is already open', async () => {
    const launcher = launch('process.exit(0)');
    expect(await launcher.closed).toBe(0);
    expect(launcher.output.stderr).toBe('Wirelens is already open.\n');
  });
});
