// The benchmark's entry point: see --help. The official Inspector needs a recent Node, so everything runs on that one.
import { spawn } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { modernNode } from '../../scripts/modern-node.mjs';

const node = modernNode();
if (node === process.execPath) await import('./main.mjs');
else {
  const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
  const child = spawn(node, process.argv.slice(1), { env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
