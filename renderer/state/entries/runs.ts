import type { CallResult } from '#shared/api/calls';
import type { OperationState } from '#shared/api/operations';
import type { RepeatPlan, RepeatReport } from '#shared/api/stats';
import { ENTRY_METHODS } from '#shared/entries/form';
import { errorMessage } from '#shared/format';
import type { Row } from '#shared/log/rows';
import { afterFrame } from '../../ui/after-frame';
import { showWholeTab } from '../../ui/enlarge';
import { useEngineQuery } from '../queries';
import { entryId, setDraft, useWindowState, type EntryRef } from '../window-state';
import { drawLogAfter, engine, sessionStore, useLogState, useWorkspace } from '../engine';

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

/** The calls made from this page, by `callId`. An entry has one at a time, so its id is the call's id. */
const useRuns = sessionStore<Record<string, Run | undefined>>(() => ({}));

const starting = new Set<string>();

/** What `send` throws is shown as the reason why nothing was sent. */
export async function trackRun(callId: string, send: () => Promise<Omit<Run, 'running'>>): Promise<void> {
  const before = useRuns.getState()[callId];
  if (starting.has(callId)) return;
  starting.add(callId);
  showWholeTab();
  const setRun = (run?: Run) => useRuns.setState({ [callId]: run });
  const showWait = setTimeout(() => setRun({ running: true, result: before?.result }), QUICK_CALL_MS);
  try {
    const sent = send();
    const quick = Promise.race([sent.catch(() => {}), new Promise((slow) => setTimeout(slow, QUICK_CALL_MS))]);
    drawLogAfter(quick.then(afterFrame));
    setRun({ running: false, ...(await sent) });
  } catch (error) {
    // With the link lost the call may well have gone out, so the recording must tell how it ended.
    setRun(useWorkspace.getState().lost ? undefined : { running: false, refusal: errorMessage(error) });
  } finally {
    clearTimeout(showWait);
    starting.delete(callId);
  }
}

export const startRun = (at: EntryRef, makeParams: () => string, plan?: RepeatPlan): Promise<void> =>
  trackRun(entryId(at), async () => {
    const request = {
      callId: entryId(at),
      serverId: at.serverId,
      method: ENTRY_METHODS[at.kind],
      params: makeParams(),
    };
    const repeated = plan && (await engine.repeat(request, plan));
    return {
      result: await (repeated ? engine.result(repeated.rowId) : engine.call(request)),
      report: repeated?.report,
    };
  });

/** Puts an earlier run in the result pane, unless a call is under way. */
export async function showRun(at: EntryRef, rowId: number): Promise<void> {
  const result = await engine.result(rowId);
  if (!useRuns.getState()[entryId(at)]?.running) useRuns.setState({ [entryId(at)]: { running: false, result } });
}

const urisOf = (at: EntryRef) => useWindowState.getState().drafts[entryId(at)]?.uris ?? [];

export function noteExpansion(at: EntryRef, uri: string): void {
  setDraft(at, { uris: [...new Set([uri, ...urisOf(at)])].slice(0, KEPT_URIS) });
}

/** Newest first. */
export async function runsOf(at: EntryRef): Promise<Row[]> {
  const names = at.kind === 'templates' ? urisOf(at) : [at.key];
  const runs = await Promise.all(names.map((name) => engine.runs(at.serverId, ENTRY_METHODS[at.kind], name)));
  return runs.flat().sort((a, b) => b.id - a.id);
}

/** The latest call with this id: this page's own, or after a reload the one that the engine has of the entry `at`. */
export function useRun(id: string, at?: EntryRef): Run {
  const own = useRuns((runs) => runs[id]);
  const active = useWorkspace(({ operations }) => operations.find((operation) => operation.id === id));
  const recalls = !own && !active;
  const reportVersion = useWorkspace((workspace) => recalls && (workspace.reportVersion ?? 0));
  const indexed = useLogState(({ progress }) => progress === undefined);
  const recalled = useEngineQuery(['repeatResult', id, reportVersion, indexed], async () => {
    if (!recalls || !at) return undefined;
    const [repeated, [latest]] = await Promise.all([engine.repeatResult(id), runsOf(at)]);
    const rowId = repeated?.rowId ?? latest?.id;
    return rowId === undefined ? undefined : { result: await engine.result(rowId), report: repeated?.report };
  });
  return { ...(own ?? { running: active !== undefined, ...recalled.data }), active };
}
