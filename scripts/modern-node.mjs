import { execFileSync, spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MINIMUM = 22;
const PREFIX = fileURLToPath(new URL('../.cache/node', import.meta.url));
const INSTALLED = join(PREFIX, process.platform === 'win32' ? 'node' : 'bin/node');

const isModern = (node) => parseInt(spawnSync(node, ['-p', 'process.versions.node']).stdout) >= MINIMUM;

/** The path of Node 22 or later, for tools that need it. If there is none, conda-forge's is installed in .cache/. */
export function modernNode() {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'node'));
  const found = [process.execPath, INSTALLED, ...onPath].find(isModern);
  if (found) return found;
  console.error(`Node ${MINIMUM} or later is needed. Installing it from conda-forge into ${PREFIX}`);
  try {
    const args = ['create', '-qy', '-p', PREFIX, '--override-channels', '-c', 'conda-forge', `nodejs>=${MINIMUM}`];
    execFileSync('micromamba', args, { stdio: ['ignore', 'ignore', 'inherit'] });
  } catch (cause) {
    throw new Error(`Put Node ${MINIMUM} or later on the PATH, or micromamba, which installs it.`, { cause });
  }
  return INSTALLED;
}
