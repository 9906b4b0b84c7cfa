// Finds the file that a command names.
import { statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, resolve } from 'node:path';

const WINDOWS_ENDINGS = ['.com', '.exe', '.bat', '.cmd'];

function isProgram(path: string): boolean {
  try {
    const stats = statSync(path);
    if (process.platform !== 'win32') return stats.isFile() && (stats.mode & 0o111) !== 0;
    return stats.isFile() && WINDOWS_ENDINGS.includes(path.slice(-4).toLowerCase());
  } catch {
    return false;
  }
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
