import { createBirpc } from 'birpc';
import { useEffect, useEffectEvent, useState } from 'react';
import { create } from 'zustand';
import { rpcOptions, type EngineApi, type EngineEvents, type WorkspaceState } from '#shared/api/index';
import type { LogState } from '#shared/api/log';
import type { EntryLists } from '#shared/api/servers';
import { errorMessage } from '#shared/format';
import { host } from './host';

/** `ready` turns true with the engine's first word. */
export const useWorkspace = create<WorkspaceState & { ready: boolean }>(() => ({
  servers: [],
  operations: [],
  questions: [],
  ready: false,
}));

/** A copy of every server's lists. */
export const useEntries = create<EntryLists>(() => ({}));

export const useLogState = create<LogState>(() => ({ version: 0, total: 0, matched: 0, query: '', slowestMs: 0 }));

export const useLink = create(() => ({ lost: false }));

const LINK_LOST = 'The window has lost its link to the engine.';

export const engine = createBirpc<EngineApi, EngineEvents>(
  {
    onUpdate({ workspace, lists, log }) {
      if (workspace && workspace.session?.id !== useWorkspace.getState().session?.id) useEntries.setState({}, true);
      if (lists) useEntries.setState(lists);
      if (workspace) useWorkspace.setState({ ...workspace, ready: true });
      if (log) useLogState.setState(log, true);
    },
  },
  { ...rpcOptions, post: (message: string) => host.send(message), on: (listener) => host.onMessage(listener) },
);

host.onLink((up) => {
  useLink.setState({ lost: !up });
  if (!up) void engine.$rejectPendingCalls(({ reject }) => reject(new Error(LINK_LOST)));
});

export interface Query<Answer> {
  /** The latest answer. While `loading`, it is the answer to earlier `deps`. */
  data: Answer | undefined;
  error: string | undefined;
  loading: boolean;
}

/** Asks again whenever `deps`, which must be JSON values, change. An answer that was overtaken is dropped. */
export function useEngineQuery<Answer>(load: () => Promise<Answer> | undefined, deps: unknown[]): Query<Answer> {
  const lost = useLink((link) => link.lost);
  const key = JSON.stringify(deps);
  const [settled, setSettled] = useState<{ key?: string; data?: Answer; error?: string }>({});
  const ask = useEffectEvent(async () => load());
  useEffect(() => {
    if (lost) return;
    let current = true;
    ask().then(
      (data) => current && setSettled({ key, data }),
      (error: unknown) => current && setSettled({ key, error: errorMessage(error) }),
    );
    return () => {
      current = false;
    };
  }, [key, lost]);
  return { data: settled.data, error: settled.error, loading: settled.key !== key };
}
