import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';

test.skipIf(process.platform === 'win32').each(['./bin/server.exe', 'bin/server', 'server'])(
  'as on Windows, a crash of %s in a working folder is an exit',
  async (command) => {
    // The test helpers would load cross-spawn, which reads the platform once.
    const cwd = mkdtempSync(join(tmpdir(), 'wirelens-test-'));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    mkdirSync(join(cwd, 'bin'));
    for (const folder of ['.', 'bin']) symlinkSync('/usr/bin/false', join(cwd, folder, 'server.exe'));
    const { platform } = process;
    onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }));
    Object.defineProperty(process, 'platform', { value: 'win32' });
    // As in the engine's thread.
    const chdir = vi.spyOn(process, 'chdir').mockImplementation(() => {});
    onTestFinished(() => chdir.mockRestore());
    vi.stubEnv('PATHEXT', '.EXE');
    const { startChild } = await import('../net/transports/child');
    const { exited } = await startChild({ kind: 'stdio', command, args: [], env: [], cwd });
    expect(await exited).toEqual({ code: 1, signal: null });
  },
);
