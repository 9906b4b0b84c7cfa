import { textAt } from '../json/spans';
import { asString, dig, isObject, type JsonObject } from '../json/value';

export type MessageKind = 'request' | 'notification' | 'response';

/** Lenient on purpose: a message with a wrong `jsonrpc` or a bad error object is still paired and shown. */
export function kindOf(message: unknown): MessageKind | undefined {
  if (!isObject(message)) return undefined;
  if (typeof message.method === 'string') return message.id === undefined ? 'notification' : 'request';
  const answers = message.result !== undefined || message.error !== undefined;
  if (message.jsonrpc !== undefined) return answers || message.id !== undefined ? 'response' : undefined;
  return answers && message.id !== undefined ? 'response' : undefined;
}

/** Some JSON-RPC libraries write `"error": null` beside a result, which is no error. */
export const isRefusal = (response: unknown): boolean => (dig(response, 'error') ?? undefined) !== undefined;

/** The messages in a payload: one, those of a batch, or none. */
export function messagesIn(payload: unknown): JsonObject[] {
  const items: unknown[] = Array.isArray(payload) ? payload : [payload];
  return items.every((item) => kindOf(item)) ? (items as JsonObject[]) : [];
}

/** An id as JSON text, so `1` and `"1"` differ. `text` is the message, which has the digits that parsing rounds. */
export function idKey(id: unknown, text?: string): string {
  if (typeof id === 'number' && !Number.isSafeInteger(id) && text !== undefined)
    return textAt(text, 'id') ?? String(id);
  return typeof id === 'object' || id === undefined ? 'null' : JSON.stringify(id);
}

/** The methods that a person calls by name, and which may take several rounds. */
export const CALL_METHODS = ['tools/call', 'prompts/get', 'resources/read'];

/** What a message is about: a tool, prompt, URI, task or log level. */
export function subjectOf({ params }: JsonObject): string {
  if (!isObject(params)) return '';
  return (
    asString(
      params.name ??
        params.uri ??
        params.taskId ??
        params.level ??
        dig(params, 'ref', 'name') ??
        dig(params, 'ref', 'uri'),
    ) ?? ''
  );
}

/** The id of the task that a result starts, in the 2025-11-25 form or as the 2026 extension. */
export const createdTaskId = (result: unknown): string | undefined =>
  asString(dig(result, 'resultType') === 'task' ? dig(result, 'taskId') : dig(result, 'task', 'taskId'));

export function describeRpcError(error: unknown): string {
  const code = dig(error, 'code');
  return `${asString(dig(error, 'message')) ?? 'An error with no message'}${typeof code === 'number' ? ` (${code})` : ''}`;
}
