// A recording has one writer. Each claimant leaves a file named after itself, then looks for rivals, so two that
// start together may both back off but can never both win. The claim of a dead process counts for nothing.
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { dataFolder, dataSubfolder, digest, errorCode, namesIn, OWNER_ONLY, removeQuietly } from '../../system/files';

const keyOf = (path: string): string =>
  digest(existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path)));

export function isRunning(pid: number): boolean {
  try {
    // A killed process still has its id until its parent collects it.
    return (
      process.kill(pid, 0) &&
      !/\) Z /.test(process.platform === 'linux' ? readFileSync(`/proc/${pid}/stat`, 'utf8') : '')
    );
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Whether another process is writing the file. */
export function isLocked(path: string): boolean {
  const folder = join(dataFolder(), 'locks');
  const claims = namesIn(folder);
  if (claims.length === 0) return false;
  const key = keyOf(path);
  return claims.some((claim) => {
    const pid = claim.startsWith(`${key}.`) ? Number(claim.slice(key.length + 1)) : process.pid;
    if (pid === process.pid) return false;
    if (isRunning(pid)) return true;
    removeQuietly(join(folder, claim));
    return false;
  });
}

/** Returns how to release the lock, or `undefined` if another process has it. */
export function lock(path: string): (() => void) | undefined {
  let release = () => {};
  try {
    const claim = join(dataSubfolder('locks'), `${keyOf(path)}.${process.pid}`);
    writeFileSync(claim, '', { mode: OWNER_ONLY });
    release = () => removeQuietly(claim);
  } catch {
    // A data folder that takes no claim must not stop a recording on another disk. Others' claims still count.
  }
  if (!isLocked(path)) return release;
  release();
  return undefined;
}
