import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { errorMessage } from '#shared/format';
import { tried } from './failure';
import { nodeCrypto } from './node-crypto';

export const OWNER_ONLY = 0o600;

export const dataFolder = (): string => resolve(process.env.WIRELENS_HOME || envPaths('wirelens', { suffix: '' }).data);

/** A folder inside the data folder, made if need be, for its owner only. */
export function dataSubfolder(...names: string[]): string {
  const folder = join(dataFolder(), ...names);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    const reason =
      errorCode(error) === 'EEXIST' ? `${folder} is a file, not a folder.` : describeFileError(error, folder);
    throw new Error(reason, { cause: error });
  }
  return folder;
}

/** For tidying up, where a failure would only hide what matters. */
export function removeQuietly(path: string): void {
  // A disk that refuses this has refused the write too, and that is reported.
  tried(() => rmSync(path, { force: true }));
}

/** Replaces a file so that a reader, or a crash, sees either the old text or the new. */
export function writeAtomically(path: string, text: string | Buffer | Generator<string>): void {
  const temporary = `${path}.${crypto.randomUUID()}.tmp`;
  try {
    const pieces = typeof text === 'string' || Buffer.isBuffer(text) ? [text] : text;
    for (const piece of pieces) appendFileSync(temporary, piece, { mode: OWNER_ONLY });
    renameSync(temporary, path);
  } catch (error) {
    removeQuietly(temporary);
    throw new Error(describeFileError(error, path), { cause: error });
  }
}

/** The text of a file, or `undefined` if there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw new Error(describeFileError(error, path), { cause: error });
  }
}

/** The names in a folder, which need not exist. */
export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

export const digest = (text: string): string =>
  nodeCrypto().createHash('sha256').update(text).digest('hex').slice(0, 20);

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export function describeFileError(error: unknown, path: string): string {
  const reasons: Partial<Record<string, string>> = {
    ENOENT: `${path} does not exist, or its folder does not.`,
    EEXIST: `${path} already exists, and Wirelens never overwrites a recording. Choose another name.`,
    EISDIR: `${path} is a folder, not a file.`,
    EACCES: `You do not have permission to use ${path}.`,
    EBUSY: `${path} is open in another program.`,
    EPERM: `${path} is open in another program, or may not be changed.`,
    ENOSPC: `The disk is full, so ${path} could not be written.`,
    EROFS: `The disk is read-only, so ${path} could not be written.`,
    ENOTDIR: `Part of the path ${path} is a file, not a folder.`,
  };
  return reasons[errorCode(error) ?? ''] ?? `${path}: ${errorMessage(error)}`;
}
