import { create } from 'zustand';
import type { CallResult } from '#shared/api/calls';
import type { OperationState } from '#shared/api/operations';
import type { RepeatPlan, RepeatReport } from '#shared/api/stats';
import { ENTRY_METHODS } from '#shared/entries/form';
import { errorMessage } from '#shared/format';
import type { Row } from '#shared/log/rows';
import { entryId, setDraft, useDesk, type EntryRef } from '../../state/desk/store';
import { engine, useEngineQuery, useLink, useLogState, useWorkspace } from '../../state/engine';
import { resetWithSession } from '../sessions/lifetime';

const KEPT_URIS = 20;
/** Drawing the wait for a call this quick would only hold up its result. */
const QUICK_CALL_MS = 20;

export interface Run {
  running: boolean;
  active?: OperationState;
  result?: CallResult;
  /** Set when the call was repeated. `result` is then that of the last one. */
  report?: RepeatReport;
  /** Why nothing was sent. */
  refusal?: string;
}

/** The calls made from this page. An entry has one at a time, so its id is the call's id. */
const useRuns = create<Record<string, Run | undefined>>(() => ({}));

resetWithSession(useRuns);

const setRun = (at: EntryRef, run: Run) => useRuns.setState({ [entryId(at)]: run });

const starting = new Set<string>();

/** What `makeParams` throws is shown as the reason why nothing was sent. */
export async function startRun(at: EntryRef, makeParams: () => string, plan?: RepeatPlan): Promise<void> {
  const callId = entryId(at);
  const before = useRuns.getState()[callId];
  if (before?.running || starting.has(callId)) return;
  starting.add(callId);
  const showWait = setTimeout(() => setRun(at, { running: true, result: before?.result }), QUICK_CALL_MS);
  try {
    const request = { callId, serverId: at.serverId, method: ENTRY_METHODS[at.kind], params: makeParams() };
    const repeated = plan && (await engine.repeat(request, plan));
    const result = await (repeated ? engine.result(repeated.rowId) : engine.call(request));
    setRun(at, { running: false, result, report: repeated?.report });
  } catch (error) {
    // With the link lost the call may well have gone out, so the recording must tell how it ended.
    if (useLink.getState().lost) useRuns.setState({ [callId]: undefined });
    else setRun(at, { running: false, refusal: errorMessage(error) });
  } finally {
    clearTimeout(showWait);
    starting.delete(callId);
  }
}

export const cancelRun = (at: EntryRef): Promise<void> => engine.cancel(entryId(at));

/** Puts an earlier run in the result pane, unless a call is under way. */
export async function showRun(at: EntryRef, rowId: number): Promise<void> {
  const result = await engine.result(rowId);
  if (!useRuns.getState()[entryId(at)]?.running) setRun(at, { running: false, result });
}

const urisOf = (at: EntryRef) => useDesk.getState().drafts[entryId(at)]?.uris ?? [];

export function noteExpansion(at: EntryRef, uri: string): void {
  setDraft(at, { uris: [...new Set([uri, ...urisOf(at)])].slice(0, KEPT_URIS) });
}

/** Newest first. */
export async function runsOf(at: EntryRef): Promise<Row[]> {
  const names = at.kind === 'templates' ? urisOf(at) : [at.key];
  const runs = await Promise.all(names.map((name) => engine.runs(at.serverId, ENTRY_METHODS[at.kind], name)));
  return runs.flat().sort((a, b) => b.id - a.id);
}

/** The entry's latest call: this page's own, or after a reload the one in the recording. */
export function useRun(at: EntryRef): Run {
  const id = entryId(at);
  const own = useRuns((runs) => runs[id]);
  const active = useWorkspace(({ operations }) => operations.find((operation) => operation.id === id));
  const indexed = useLogState(({ progress }) => progress === undefined);
  const recorded = useEngineQuery(async () => {
    const [latest] = own || active ? [] : await runsOf(at);
    return latest && engine.result(latest.id);
  }, [id, !own && !active, indexed]);
  return { ...(own ?? { running: active !== undefined, result: recorded.data }), active };
}
