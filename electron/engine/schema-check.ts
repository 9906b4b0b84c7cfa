import { createContext, Script } from 'node:vm';
import type { Verdict } from '#shared/api/calls';

const BASE_MS = 250;
const MS_PER_KILOBYTE = 1;

let guard: { script: Script; context: { work?: () => unknown } } | undefined;

/** Runs `work`, or gives up after `ms`. Only a script's time limit can interrupt a regular expression. */
function withinTime<T>(work: () => T, ms: number): T | undefined {
  guard ??= { script: new Script('work()'), context: createContext({}) };
  guard.context.work = work;
  try {
    return guard.script.runInContext(guard.context, { timeout: Math.ceil(ms) }) as T;
  } catch {
    return undefined;
  } finally {
    guard.context.work = undefined;
  }
}

/** Checks a value against a server's schema, with time in proportion to `chars`, their size as text. */
export async function checkInTime(schema: unknown, value: unknown, chars: number): Promise<Verdict> {
  const { checkValue } = await import('#shared/schema/check');
  const verdict = withinTime(() => checkValue(schema, value), BASE_MS + (chars / 1024) * MS_PER_KILOBYTE);
  return (
    verdict ?? {
      state: 'unchecked',
      reason: 'The schema took too long to run. One of its patterns may backtrack without end.',
    }
  );
}

export function checkOutput(outputSchema: unknown, structuredContent: unknown, chars: number): Promise<Verdict> {
  if (structuredContent !== undefined) return checkInTime(outputSchema, structuredContent, chars);
  const message = 'The tool declares an outputSchema, but the result has no structuredContent.';
  return Promise.resolve({ state: 'invalid', problems: [{ pointer: '', message }] });
}
