import { keepPreviousData, notifyManager, onlineManager, QueryClient, useQuery } from '@tanstack/react-query';
import type { EngineApi } from '#shared/api/index';
import type { LogState } from '#shared/api/log';
import { useLogState, useWorkspace } from './engine';

/** The engine is local, so a failure is final, and an answer is not worth keeping once nothing shows it. */
export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      retry: false,
      refetchOnWindowFocus: false,
      gcTime: 0,
      structuralSharing: false,
      placeholderData: keepPreviousData,
    },
  },
});

// Queries wait for the link to the engine, whatever the network does.
onlineManager.setEventListener((setOnline) => useWorkspace.subscribe(({ lost }) => setOnline(!lost)));
// The default is a timer, which may miss a frame.
notifyManager.setScheduler(queueMicrotask);

/** A name, and then the JSON values on which the answer depends. */
type Key = [name: keyof EngineApi, ...inputs: unknown[]];

export interface Query<Answer> {
  /** The latest answer. While `loading`, it is the answer for an earlier key. */
  data: Answer | undefined;
  error: string | undefined;
  loading: boolean;
}

interface Pace<Answer> {
  /** The part of the log's state whose change makes the answer stale. */
  versionOf?: (log: LogState) => unknown;
  /** How long a stale answer stands, or `false` if it is final. Without `versionOf`, every answer is stale. */
  restMs: (answer: Answer, tookMs: number) => number | false;
}

/** Asks again whenever `key` changes, and at `pace` if there is one. The rest keeps a flood from busying the engine. */
export function useEngineQuery<Answer>(
  [name, ...inputs]: Key,
  load: () => Promise<Answer> | undefined,
  { versionOf, restMs }: Partial<Pace<Answer>> = {},
): Query<Answer> {
  const sessionId = useWorkspace(({ session }) => session?.id);
  const version = () => versionOf?.(useLogState.getState());
  const { data, error, isPending, isPlaceholderData } = useQuery({
    queryKey: [name, sessionId, ...inputs],
    async queryFn() {
      const [asked, askedAt] = [version(), performance.now()];
      const answer = await load();
      return { answer, version: asked, restMs: answer !== undefined && restMs?.(answer, performance.now() - askedAt) };
    },
    refetchInterval: ({ state }) =>
      state.status === 'success' && (!versionOf || state.data?.version !== version()) && state.data?.restMs,
    refetchIntervalInBackground: versionOf !== undefined,
  });
  // The interval is worked out at each render, so going stale must cause one.
  useLogState(() => Boolean(data?.restMs) && data?.version !== version());
  return { data: data?.answer, error: error?.message, loading: isPending || isPlaceholderData };
}

/** For a change that the engine does not announce. */
export const askAgain = (name: keyof EngineApi): void => void queries.invalidateQueries({ queryKey: [name] });

/** Changes whenever the rows under the filter do. */
export const rowsVersion = ({ version, matched }: LogState): string => `${version} ${matched}`;

/** Ten times as long as the last answer took, so that a huge row or a flood cannot keep the engine busy. */
export const restAfter = (tookMs: number): number => Math.max(150, 10 * tookMs);
