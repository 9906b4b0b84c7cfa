import { realpathSync } from 'node:fs';
import { LineFile } from '../../recording/file';
import { writeAtomically } from '../../system/files';
import type { Gate } from './gate';

/** Writes a recording outside the data folder anew, for the sake of secrets that it holds from before they were known. */
export function maskFile(path: string, gate: Gate): void {
  const file = new LineFile(path, 'read');
  function* pieces() {
    for (const lines of file.slices()) yield `${gate.lines(lines)}\n`;
  }
  try {
    writeAtomically(realpathSync(path), pieces());
  } finally {
    file.close();
  }
}
