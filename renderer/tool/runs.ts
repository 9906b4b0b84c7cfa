import { create } from 'zustand';
import type { ActiveCall, CallRequest, CallResult } from '#shared/api/calls';
import { errorMessage } from '#shared/format';
import { entryId, type EntryRef } from '../desk/store';
import { engine, useEngineQuery, useLink, useWorkspace } from '../engine';

export interface Run {
  running: boolean;
  progress?: ActiveCall['progress'];
  result?: CallResult;
  /** Why nothing was sent. */
  refusal?: string;
}

/** The calls made from this page. An entry has one at a time, so its id is the call's id. */
const useRuns = create<Record<string, Run | undefined>>(() => ({}));

const setRun = (at: EntryRef, run: Run) => useRuns.setState({ [entryId(at)]: run });

export const refuse = (at: EntryRef, refusal: string): void => setRun(at, { running: false, refusal });

export async function startRun(at: EntryRef, request: Pick<CallRequest, 'method' | 'params'>): Promise<void> {
  const callId = entryId(at);
  setRun(at, { running: true, result: useRuns.getState()[callId]?.result });
  try {
    setRun(at, { running: false, result: await engine.call({ ...request, callId, serverId: at.serverId }) });
  } catch (error) {
    // With the link lost the call may well have gone out, so the recording must tell how it ended.
    if (useLink.getState().lost) useRuns.setState({ [callId]: undefined });
    else refuse(at, errorMessage(error));
  }
}

export const cancelRun = (at: EntryRef): Promise<void> => engine.cancel(entryId(at));

/** The entry's latest call: this page's own, or after a reload the one in the recording. */
export function useRun(at: EntryRef, method: string): Run {
  const id = entryId(at);
  const own = useRuns((runs) => runs[id]);
  const active = useWorkspace(({ calls }) => calls.find(({ callId }) => callId === id));
  const recorded = useEngineQuery(async () => {
    const [latest] = own ? [] : await engine.runs(at.serverId, method, at.key);
    return latest && engine.result(latest.id);
  }, [id, !own && !active]);
  return { ...(own ?? { running: active !== undefined, result: recorded.data }), progress: active?.progress };
}
