import { useEffect, useState } from 'react';
import { useEngineQuery, useLogState } from '../../state/engine';

const REST_MS = 100;

/** Asks again as findings change. In a flood it rests in between, or every answer would be overtaken. */
export function useFindings<Answer>(load: () => Promise<Answer>, deps: unknown[]): Answer | undefined {
  const [version, setVersion] = useState(0);
  const latest = useLogState(({ findings }) => findings?.version ?? 0);
  const { data, loading } = useEngineQuery(load, [version, ...deps]);
  const behind = !loading && version !== latest;
  useEffect(() => {
    if (!behind) return undefined;
    const rest = setTimeout(() => setVersion(useLogState.getState().findings?.version ?? 0), REST_MS);
    return () => clearTimeout(rest);
  }, [behind]);
  return data;
}
