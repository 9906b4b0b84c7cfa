// The programs under test, and how a command is timed.
import { closeSync, createReadStream, openSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const CLI = here('../../dist/node/wirelens.js');
export const LOAD_SERVER = here('../servers/load-server.mjs');
export const VARIED_SERVER = here('varied-server.mjs');
export const URL_LINE = /^http:\S+(?=\r?\n)/m;

export const overStdio = (...args) => ['--', process.execPath, ...args];

/** Times a whole process, which must succeed. What it prints goes to the file `output`. */
export async function timeCommand(scope, args, output = join(scope.folder, 'output')) {
  const file = openSync(output, 'w');
  const started = performance.now();
  await scope
    .node(args, { stdio: ['ignore', file, 'pipe'] })
    .succeeded()
    .finally(() => closeSync(file));
  return { value: performance.now() - started, output };
}

export async function countInFile(path, text) {
  const wanted = Buffer.from(text);
  let count = 0;
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) {
    const bytes = Buffer.concat([rest, chunk]);
    for (let at = bytes.indexOf(wanted); at >= 0; at = bytes.indexOf(wanted, at + 1)) count++;
    rest = bytes.subarray(Math.max(bytes.length - wanted.length + 1, 0));
  }
  return count;
}
