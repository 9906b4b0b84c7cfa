import type { SavedCall } from '#shared/api/library';
import { select } from '../../../state/window-state';
import { engine, useWorkspace } from '../../../state/engine';
import { isDown, resume } from '../../../state/resume';
import { openCall } from '../../../state/entries/open';
import { startRun } from '../../../state/entries/runs';
import { useLibrary } from '../../../state/library';

/** The engine tells its state once a frame, so just after `connect` the window may still have the one before. */
const STATE_LAG_MS = 1000;

const listed = (serverId: string) => useWorkspace.getState().servers.find(({ config }) => config.id === serverId);

/** Waits through a review and its questions. `false` if the connection fails or is given up. */
function becomesConnected(serverId: string, isSaved: boolean): Promise<boolean> {
  return new Promise((resolve) => {
    let timer: number | undefined;
    const stop = useWorkspace.subscribe(check);
    function finish(connected: boolean) {
      stop();
      clearTimeout(timer);
      resolve(connected);
    }
    function check() {
      const server = listed(serverId);
      const state = isSaved && server?.config.fromRecording ? undefined : server?.status.state;
      if (state === 'connected') finish(true);
      else if (state === 'asking' || state === 'connecting') {
        clearTimeout(timer);
        timer = undefined;
      } else timer ??= window.setTimeout(() => finish(false), STATE_LAG_MS);
    }
    check();
  });
}

async function reach(serverId: string, callName: string): Promise<boolean> {
  const saved = useLibrary.getState().servers.find(({ config }) => config.id === serverId);
  // A server from a recording does not get the calls of the saved one whose id it has.
  const server = saved && listed(serverId)?.config.fromRecording ? undefined : listed(serverId);
  if (server?.status.state === 'connected') return true;
  if (!server && !saved) throw new Error(`The server of "${callName}" is gone. The call's menu runs it on another.`);
  select({ serverId });
  if (server && isDown(server)) await resume(server);
  else if (!server && saved) await engine.connect(saved.config);
  return becomesConnected(serverId, saved !== undefined);
}

/** A second press while the server connects must not become a second call. */
const starting = new Set<string>();

export async function runSavedCall(call: SavedCall, serverId = call.serverId): Promise<void> {
  const key = `${call.id}/${serverId}`;
  if (starting.has(key)) return;
  starting.add(key);
  try {
    if (!(await reach(serverId, call.name))) return;
    const params = await engine.paramsOfCall(call.id, serverId);
    void startRun(await openCall(serverId, call.method, params), () => params);
  } finally {
    starting.delete(key);
  }
}
