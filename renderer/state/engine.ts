import { replaceEqualDeep } from '@tanstack/react-query';
import { createBirpc } from 'birpc';
import { create } from 'zustand';
import { rpcOptions, type EngineApi, type EngineEvents, type Update, type WorkspaceState } from '#shared/api/index';
import type { LogState } from '#shared/api/log';
import type { EntryLists } from '#shared/api/servers';
import { host } from './host';

const LINK_LOST = 'The window has lost its link to the engine.';
const OWN_SESSION = 'session';

/** `ready` turns true with the engine's first word, and `lost` while the link to it is down. */
export const useWorkspace = create<WorkspaceState & { ready: boolean; lost: boolean }>(() => ({
  servers: [],
  operations: [],
  questions: [],
  ready: false,
  lost: false,
}));

/** A copy of every server's lists. */
export const useEntries = create<EntryLists>(() => ({}));

export const useLogState = create<LogState>(() => ({ version: 0, total: 0, matched: 0, query: '', slowestMs: 0 }));

/** A store that is emptied whenever another session opens, since its rows, servers and runs then mean nothing. */
export function sessionStore<State>(initial: () => State) {
  const store = create(initial);
  useWorkspace.subscribe(
    (now, before) => isAnotherSession(now, before) && store.setState(store.getInitialState(), true),
  );
  return store;
}

export const isAnotherSession = ({ session }: WorkspaceState, before: WorkspaceState): boolean =>
  before.session !== undefined && ![session?.id, session?.formerId].includes(before.session.id);

let logWaits = 0;
let undrawnLog: LogState | undefined;

function drawLog() {
  if (undrawnLog) useLogState.setState(undrawnLog, true);
  undrawnLog = undefined;
}

/** Keeps the log as it is until `urgent` has settled, for something that should be drawn first. */
export function drawLogAfter(urgent: Promise<unknown>): void {
  logWaits++;
  void urgent.finally(() => {
    logWaits--;
    drawLog();
  });
}

function show({ workspace, lists, log = undrawnLog }: Update) {
  if (workspace?.session && workspace.session.id !== useWorkspace.getState().session?.id) {
    sessionStorage.setItem(OWN_SESSION, workspace.session.id);
    useEntries.setState({}, true);
  }
  if (lists) useEntries.setState(lists);
  // What has not changed keeps its identity, and so is not drawn again.
  if (workspace)
    useWorkspace.setState((known) => replaceEqualDeep(known, { ...known, ...workspace, ready: true, lost: false }));
  undrawnLog = log;
  if (logWaits === 0) drawLog();
}

/** What the engine has said while the page is on its way back to its own session. */
let held: Update | undefined;

/** A page that attaches is given the session that was chosen last, which may be another tab's. */
function onUpdate(update: Update) {
  const { ready, lost } = useWorkspace.getState();
  const own = sessionStorage.getItem(OWN_SESSION) ?? '';
  const { session, openSessions } = update.workspace ?? {};
  if (held) {
    const lists = session && session.id !== held.workspace?.session?.id ? {} : held.lists;
    held = { ...held, ...update, lists: { ...lists, ...update.lists } };
    if (session?.id === own) release();
  } else if ((lost || !ready) && session?.id !== own && openSessions?.includes(own)) {
    held = update;
    engine.openSession(own).catch(release);
  } else show(update);
}

function release() {
  const update = held;
  held = undefined;
  if (update) show(update);
}

export const engine = createBirpc<EngineApi, EngineEvents>(
  { onUpdate },
  { ...rpcOptions, post: (message: string) => host.send(message), on: (listener) => host.onMessage(listener) },
);

host.onLink((up) => {
  if (up) return;
  held = undefined;
  useWorkspace.setState({ lost: true });
  void engine.$rejectPendingCalls(({ reject }) => reject(new Error(LINK_LOST)));
});
