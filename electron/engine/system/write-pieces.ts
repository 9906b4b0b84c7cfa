import { realpath, rename, stat, writeFile } from 'node:fs/promises';
import { describeFileError, errorCode, removeQuietly } from './files';

/** Joins the lines into pieces that are just longer than `length`, apart from the last. */
export function* joined(lines: Iterable<string>, length = 1 << 18): Generator<string> {
  let piece = '';
  for (const line of lines) {
    piece += `${line}\n`;
    if (piece.length <= length) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

/** Writes a large file that appears whole or not at all. The engine gets a turn after each piece. */
export async function writePieces(
  path: string,
  pieces: Iterable<string>,
  { signal, executable = false }: { signal: AbortSignal; executable?: boolean },
): Promise<void> {
  let partial: string | undefined;
  try {
    const earlier = await stat(path).catch(() => undefined);
    // A device or a pipe must not be replaced by a file.
    if (earlier && !earlier.isFile()) return await writeFile(path, pieces, { signal });
    // A link stays a link, and a private file stays private.
    const target = earlier ? await realpath(path) : path;
    const mode = (earlier?.mode ?? 0o666) & 0o777;
    partial = `${target}.${crypto.randomUUID()}.tmp`;
    await writeFile(partial, pieces, { signal, flag: 'wx', mode: executable ? mode | ((mode & 0o444) >> 2) : mode });
    await rename(partial, target);
  } catch (error) {
    if (partial) removeQuietly(partial);
    signal.throwIfAborted();
    throw errorCode(error) ? new Error(describeFileError(error, path), { cause: error }) : error;
  }
}
