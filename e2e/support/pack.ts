import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import spawn from 'cross-spawn';

/** Unpacks into `folder` what `npm pack` makes of a folder or of a package's name. It runs none of its scripts. */
export function unpack(spec: string, folder: string, ...only: string[]) {
  const args = ['pack', spec, '--json', '--ignore-scripts', '--prefer-offline', '--pack-destination', folder];
  const { status, stdout, stderr } = spawn.sync('npm', args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(`npm could not pack ${spec}:\n${stderr}`);
  const [{ filename, files }] = JSON.parse(stdout.slice(stdout.search(/^\[/m))) as [
    { filename: string; files: { path: string }[] },
  ];
  execFileSync('tar', ['-xzf', filename, ...only.map((path) => `package/${path}`)], { cwd: folder });
  return { root: join(folder, 'package'), files: files.map(({ path }) => path) };
}
