import { rename, rm, writeFile } from 'node:fs/promises';
import { describeFileError, errorCode } from './files';

/** Writes a large file that appears whole or not at all. The engine gets a turn after each piece. */
export async function writePieces(
  path: string,
  pieces: Iterable<string>,
  options: { signal: AbortSignal; mode?: number },
): Promise<void> {
  const partial = `${path}.${crypto.randomUUID()}.tmp`;
  try {
    await writeFile(partial, pieces, { ...options, flag: 'wx' });
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    options.signal.throwIfAborted();
    throw errorCode(error) ? new Error(describeFileError(error, path), { cause: error }) : error;
  }
}
