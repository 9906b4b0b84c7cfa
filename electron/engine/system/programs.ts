// Finds the file that a command names.
import { statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, resolve } from 'node:path';
import { tried } from './failure';

const WINDOWS_ENDINGS = ['.com', '.exe', '.bat', '.cmd'];

function isProgram(path: string): boolean {
  const stats = tried(() => statSync(path));
  if (!stats?.isFile()) return false;
  if (process.platform !== 'win32') return (stats.mode & 0o111) !== 0;
  return WINDOWS_ENDINGS.includes(path.slice(-4).toLowerCase());
}

/** The full path of the program that `command` starts from `cwd`. Windows looks there before it looks in `path`. */
export function findProgram(command: string, cwd: string, path = ''): string | undefined {
  const onWindows = process.platform === 'win32';
  const searched = [...(onWindows ? [cwd] : []), ...path.split(delimiter).filter(isAbsolute)];
  const endings = onWindows ? ['', ...WINDOWS_ENDINGS] : [''];
  return (basename(command) === command ? searched : [cwd])
    .flatMap((folder) => endings.map((ending) => resolve(folder, command + ending)))
    .find(isProgram);
}
