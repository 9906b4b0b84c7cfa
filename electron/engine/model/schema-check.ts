import { createContext, Script } from 'node:vm';
import type { Texts } from '#shared/schema/large-numbers';
import type { Validation } from '#shared/schema/validation';

const SLICE_MS = 10;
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

export interface SchemaCheck {
  schema: unknown;
  /** `undefined` stands for a result with no `structuredContent`. */
  value: unknown;
  /** The size of both as text. The check gets time in proportion. */
  chars: number;
  /** Both as they were written, for numbers that parsing rounds. */
  texts?: () => Partial<Texts>;
}

const TOO_SLOW: Validation = {
  state: 'unchecked',
  reason: 'The schema took too long to run. One of its patterns may backtrack without end.',
};

const NO_CONTENT: Validation = {
  state: 'invalid',
  problems: [{ pointer: '', message: 'The tool declares an outputSchema, but the result has no structuredContent.' }],
};

/**
 * The validations on as many of the first checks as fit in a moment, and at least one. They share a time limit, because
 * setting one starts a thread, which takes ten times as long as a usual check.
 */
export async function checkSome(checks: readonly SchemaCheck[]): Promise<Validation[]> {
  const { checkValue } = await import('#shared/schema/check');
  const validations: Validation[] = [];
  const stopAt = performance.now() + SLICE_MS;
  function work() {
    for (const { schema, value, texts } of checks) {
      validations.push(value === undefined ? NO_CONTENT : checkValue(schema, value, texts));
      if (performance.now() > stopAt) break;
    }
    return validations;
  }
  const kilobytes = Math.max(...checks.map(({ chars }) => chars)) / 1024;
  return withinTime(work, SLICE_MS + BASE_MS + kilobytes * MS_PER_KILOBYTE) ?? [...validations, TOO_SLOW];
}

export const checkInTime = async (
  schema: unknown,
  value: unknown,
  chars: number,
  texts?: SchemaCheck['texts'],
): Promise<Validation> => (await checkSome([{ schema, value, chars, texts }]))[0] ?? TOO_SLOW;
