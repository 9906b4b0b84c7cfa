import { useWorkspace } from '../../state/engine';
import { runsOf, showRun } from '../../state/entries/runs';
import { rowsVersion, useEngineQuery } from '../../state/queries';
import { entryId, type EntryRef } from '../../state/window-state';

/** The newest finished run of each entry that has been looked at, by session and entry. */
const newestRuns = new Map<string, number>();

async function showNewerRun(at: EntryRef): Promise<true> {
  const key = `${useWorkspace.getState().session?.id}/${entryId(at)}`;
  const [newest] = await runsOf(at);
  if (newest?.state === 'pending') return true;
  const known = newestRuns.get(key);
  newestRuns.set(key, newest?.id ?? 0);
  if (newest && known !== undefined && newest.id > known) await showRun(at, newest.id);
  return true;
}

/** The engine repeats a call by itself after a watched file changes, so the window learns of it from the log. */
export function RepeatedCalls({ at }: { at: EntryRef }): null {
  useEngineQuery(['runs', at, 'newer'], () => showNewerRun(at), { versionOf: rowsVersion, restMs: () => 100 });
  return null;
}
