// Each tapped server has one small file that names its newest run. They have a folder of their own, so that an app
// which watches it is not woken by the traffic.
import { once } from 'node:events';
import { existsSync, readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { TapRun } from '#shared/api/tap';
import { tryParse } from '#shared/json/value';
import { recordingPath } from '../../storage/sessions/folder';
import { isLocked } from '../../storage/sessions/lock';
import { dataSubfolder, digest, readIfPresent, writeAtomically } from '../../system/files';

const runSchema = z.object({
  sessionId: z.string().check(z.regex(/^[\w-]+$/)),
  serverId: z.string(),
  name: z.string(),
  started: z.number(),
});

export const announceRun = (run: z.output<typeof runSchema>): void =>
  writeAtomically(join(dataSubfolder('taps'), `${digest(run.serverId)}.json`), JSON.stringify(run));

function runsIn(folder: string): TapRun[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) => runSchema.safeParse(tryParse(readIfPresent(join(folder, file)) ?? '')).data ?? [])
    .filter(({ sessionId }) => existsSync(recordingPath(sessionId)))
    .map((run) => ({ ...run, live: isLocked(recordingPath(run.sessionId)) }))
    .sort((a, b) => b.started - a.started);
}

export async function awaitRuns(known?: string[]): Promise<TapRun[]> {
  const folder = dataSubfolder('taps');
  if (!known) return runsIn(folder);
  const watcher = watch(folder, { persistent: false });
  try {
    for (;;) {
      const runs = runsIn(folder);
      if (runs.some(({ sessionId }) => !known.includes(sessionId))) return runs;
      await once(watcher, 'change');
    }
  } finally {
    watcher.close();
  }
}
