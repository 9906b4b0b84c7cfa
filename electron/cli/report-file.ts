import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { describeFileError } from '../engine/system/files';
import type { TargetOptions } from './target';

/** Whether writing to `path` would destroy something. A device such as `/dev/stdout` holds nothing. */
export function holdsData(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return !!stats?.isFile() && stats.size > 0;
}

/** `--record` makes its file only later, so no look at the disk can tell. */
export function expectApartFromRecording(path: string, { record }: TargetOptions): void {
  if (record !== undefined && resolve(record) === resolve(path))
    throw new Error(`${path} cannot also be the recording. Give --record another file.`);
}

/** Throws unless `path` is new, empty or an earlier report. Call it before anything is sent. */
export function expectReportFile(path: string, options: TargetOptions): void {
  expectApartFromRecording(path, options);
  if (holdsData(path) && !/^\s*(?:<\?xml[^>]*>\s*)?<testsuite/.test(readFileSync(path).toString('utf8', 0, 500)))
    throw new Error(`The report would overwrite ${path}, which is not a JUnit report. Give --junit another file.`);
}

export function writeReportFile(path: string, report: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, report);
  } catch (error) {
    throw new Error(describeFileError(error, path), { cause: error });
  }
}
