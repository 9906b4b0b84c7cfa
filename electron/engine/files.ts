import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { errorMessage } from '#shared/format';

export const OWNER_ONLY = 0o600;

export const dataFolder = (): string => resolve(process.env.WIRELENS_HOME || envPaths('wirelens', { suffix: '' }).data);

/** A folder inside the data folder, made if need be, for its owner only. */
export function dataSubfolder(...names: string[]): string {
  const folder = join(dataFolder(), ...names);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export function describeFileError(error: unknown, path: string): string {
  const reasons: Partial<Record<string, string>> = {
    ENOENT: `${path} does not exist, or its folder does not.`,
    EEXIST: `${path} already exists, and Wirelens never overwrites a recording. Choose another name.`,
    EISDIR: `${path} is a folder, not a file.`,
    EACCES: `You do not have permission to use ${path}.`,
    ENOSPC: `The disk is full, so ${path} could not be written.`,
  };
  return reasons[errorCode(error) ?? ''] ?? `${path}: ${errorMessage(error)}`;
}
