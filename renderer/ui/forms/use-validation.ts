import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Validation } from '#shared/schema/validation';
import { errorMessage } from '#shared/format';

export type Validate = (schema: string, json: string) => Promise<Validation>;

/**
 * The engine's latest validation of `json`, or none while that is `undefined`. A check waits for the one before and is
 * dropped if overtaken, so a slow pattern cannot queue up one time limit for each key.
 */
export function useValidation(
  schema: string,
  json: string | undefined,
  check: Validate,
): { validation?: Validation; checking: boolean } {
  const [latest, setLatest] = useState<{ schema: string; json: string; validation: Validation }>();
  const queue = useRef(Promise.resolve());
  const validate = useEffectEvent(check);
  useEffect(() => {
    if (json === undefined) return;
    let wanted = true;
    queue.current = queue.current.then(async () => {
      if (!wanted) return;
      const validation = await validate(schema, json).catch((error: unknown): Validation => ({
        state: 'unchecked',
        reason: errorMessage(error),
      }));
      if (wanted) setLatest({ schema, json, validation });
    });
    return () => {
      wanted = false;
    };
  }, [schema, json]);
  if (json === undefined) return { checking: false };
  const validation = latest?.schema === schema ? latest.validation : undefined;
  return { validation, checking: !validation || latest?.json !== json };
}
