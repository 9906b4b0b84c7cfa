// Owns what one measurement starts, and ends it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const QUIT_WAIT_MS = 3000;
const KEPT_CHARS = 10_000;

export class Timeout extends Error {}

export function within(ms, promise) {
  let timer;
  const late = new Promise(
    (_, fail) => (timer = setTimeout(() => fail(new Timeout(`no result in ${ms / 1000} s`)), ms)),
  );
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

function killGroup(child) {
  try {
    process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

export class Scope {
  folder = mkdtempSync(join(tmpdir(), 'wirelens-bench-'));
  #endings = [() => rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 })];
  #ended;

  defer(ending) {
    if (!this.#ended) return void this.#endings.unshift(ending);
    void ending();
    throw new Error('The measurement is over.');
  }

  end() {
    return (this.#ended ??= this.#endings.reduce((before, ending) => before.finally(ending), Promise.resolve()));
  }

  /** Starts Node with a home folder of its own. */
  node(args, { env, stdio = 'pipe' } = {}) {
    const home = { HOME: this.folder, WIRELENS_HOME: join(this.folder, 'data'), WIRELENS_SECRETS: 'file' };
    const child = spawn(process.execPath, args, {
      env: { PATH: process.env.PATH, ...home, ...env },
      stdio,
      detached: true,
    });
    let stderr = '';
    child.stderr?.on('data', (chunk) => (stderr = (stderr + chunk).slice(-KEPT_CHARS)));
    // A child that stops reading is reported by its exit.
    child.stdin?.on('error', () => {});
    const exited = once(child, 'exit');
    const closed = once(child, 'close');
    const failure = ([code, signal]) => new Error(`exit ${code ?? signal}: ${stderr.trim()}`);
    this.defer(async () => {
      child.kill();
      await within(QUIT_WAIT_MS, exited).catch(() => {});
      killGroup(child);
    });
    const unlessEnded = (promise) => Promise.race([promise, closed.then((end) => Promise.reject(failure(end)))]);
    return {
      child,
      unlessEnded,
      succeeded: () => closed.then((end) => (end[0] === 0 ? undefined : Promise.reject(failure(end)))),
      printed: (pattern) =>
        unlessEnded(
          new Promise((found) => {
            let text = '';
            child.stdout.on('data', (chunk) => {
              const match = pattern.exec((text = (text + chunk).slice(-KEPT_CHARS)));
              if (match) found(match[0]);
            });
          }),
        ),
    };
  }
}
