import type { JsonPath } from '../json/spans';
import { asNumber, asString, dig } from '../json/value';
import { createdTaskId, isRefusal } from './message';

const MIN_POLL_MS = 50;

/** How long to wait before asking about a task again. */
export const pollDelay = (task: unknown, unlessStated: number): number =>
  Math.max(asNumber(dig(task, 'pollIntervalMs') ?? dig(task, 'pollInterval')) ?? unlessStated, MIN_POLL_MS);

export const isRunningTask = (status: unknown): boolean => status === 'working' || status === 'input_required';

/** Where a response holds the answer to a call, or why it does not hold one. */
export type AnswerPlace =
  | { type: 'result' | 'error'; path: JsonPath & string[]; value: unknown }
  | { type: 'unfinished' }
  | { type: 'ended'; status: string; statusMessage?: string };

/** `method` is the request that `response` answers, which for a task is not the call itself. */
export function answerIn(method: string, response: unknown): AnswerPlace {
  const at = (type: 'result' | 'error', ...path: string[]): AnswerPlace => ({
    type,
    path,
    value: dig(response, ...path),
  });
  const result = dig(response, 'result');
  if (result === undefined || isRefusal(response)) return at('error', 'error');
  if (method !== 'tasks/get' && method !== 'tasks/cancel') {
    return dig(result, 'resultType') === 'input_required' || createdTaskId(result) !== undefined
      ? { type: 'unfinished' }
      : at('result', 'result');
  }
  if (dig(result, 'result') !== undefined) return at('result', 'result', 'result');
  if (dig(result, 'error') !== undefined) return at('error', 'result', 'error');
  const status = method === 'tasks/cancel' ? 'cancelled' : asString(dig(result, 'status'));
  if (status !== 'cancelled' && status !== 'failed') return { type: 'unfinished' };
  return { type: 'ended', status, statusMessage: asString(dig(result, 'statusMessage')) };
}
