import { chmodSync, existsSync, realpathSync, statSync } from 'node:fs';
import { writeAtomically } from './files';

/** Writes a file that belongs to the person's project, so a link stays a link and others can still read it. */
export function writeProjectFile(path: string, text: string | Buffer): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const mode = statSync(target, { throwIfNoEntry: false })?.mode ?? 0o644;
  writeAtomically(target, text);
  chmodSync(target, mode);
}
