// Where the person left off. Several copies of the app may run, so each names its open session in a file of its own
// until it quits. A file whose process has ended tells of a crash.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder, dataSubfolder, namesIn, readIfPresent, removeQuietly, writeAtomically } from '../../system/files';
import { listSessions, readEdits, recordingPath } from './folder';
import { isLocked, isRunning } from './lock';

const LAST = 'last-session';
const OPEN = 'open-sessions';

/** Names the session that this copy has open, or with `quitting` the one that it closed in good order. */
export function rememberSession(id: string, { quitting = false } = {}): void {
  const own = join(dataFolder(), OPEN, String(process.pid));
  try {
    dataSubfolder(OPEN);
    if (quitting) removeQuietly(own);
    else writeAtomically(own, id);
    // An unused second copy leaves no session, and must not displace the one that was worked in.
    if (!quitting || pathIfPresent(id)) writeAtomically(join(dataFolder(), LAST), id);
  } catch {
    // The session itself says that it cannot be saved.
  }
}

function pathIfPresent(id: string): string | undefined {
  const path = readEdits(id).source?.path ?? recordingPath(id);
  return existsSync(path) ? path : undefined;
}

/** The newest session that a crash left open. Only the next launch is told, since after that the person has moved on. */
export function takeCrashedSession(): string | undefined {
  const folder = join(dataFolder(), OPEN);
  const ended = namesIn(folder).filter((pid) => /^\d+$/.test(pid) && (+pid === process.pid || !isRunning(+pid)));
  const ids = new Map(ended.map((pid) => [+pid, readIfPresent(join(folder, pid))]));
  for (const pid of ended) removeQuietly(join(folder, pid));
  if (ids.size === 0) return undefined;
  // This process is among them when only its engine died.
  const wanted = ids.has(process.pid) ? [ids.get(process.pid)] : [...ids.values()];
  return listSessions().find(({ id, live }) => !live && wanted.includes(id))?.id;
}

/** The last session, unless it is gone or another copy of the app has it. */
export function lastSession(): string | undefined {
  const id = readIfPresent(join(dataFolder(), LAST));
  const path = id && pathIfPresent(id);
  return path && !isLocked(path) ? id : undefined;
}
