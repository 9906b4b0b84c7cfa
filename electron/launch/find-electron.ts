import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { dataSubfolder, writeAtomically } from '../engine/system/files';

function explainDownload(stderr: string): string {
  const cause = /^\w*Error\b.*?: (.+)/m.exec(stderr)?.[1];
  const needsNode = parseInt(process.versions.node) < 22 ? '; it asks for Node 22.12' : '';
  return `Electron could not be downloaded${cause ? `: ${cause}` : ''}${needsNode}`;
}

function installedPackage(from: string): string {
  try {
    return dirname(createRequire(join(from, 'package.json')).resolve('electron'));
  } catch (cause) {
    throw new Error('Electron is not installed', { cause });
  }
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Electron unpacks its binary beside its own scripts, which is refused after `sudo npm install --global`. A copy of the
 * scripts in the data folder unpacks it there.
 */
function unpackingPackage(installed: string): string {
  const hasBinary = process.env.ELECTRON_OVERRIDE_DIST_PATH || existsSync(join(installed, 'path.txt'));
  if (hasBinary || isWritable(installed)) return installed;
  const { version } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8')) as { version: string };
  const copy = dataSubfolder('electron', version);
  for (const name of readdirSync(installed))
    if (/\.js(?:on)?$/.test(name) && !existsSync(join(copy, name)))
      writeAtomically(join(copy, name), readFileSync(join(installed, name)));
  return copy;
}

/** Loading `electron` downloads its binary if need be, and prints as it goes, so a child process does it. */
export function findElectron(from: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const installed = installedPackage(from);
    // A copy finds its dependencies where the installed package does.
    const NODE_PATH = createRequire(join(installed, 'index.js')).resolve.paths('electron')?.join(delimiter);
    const child = execFile(
      process.execPath,
      ['-p', 'require(process.argv[1])', unpackingPackage(installed)],
      { cwd: from, env: { ...process.env, NODE_PATH } },
      (error, stdout, stderr) => {
        if (error) reject(new Error(explainDownload(stderr)));
        else resolve(stdout.trim().split('\n').at(-1) ?? '');
      },
    );
    child.stdout?.once('data', (text: string) => {
      if (text.startsWith('Downloading') && process.stderr.isTTY) console.error('Downloading Electron, once only…');
    });
  });
}
