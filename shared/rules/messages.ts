import { asArray, asObject, dig, isObject, type JsonObject } from '../json/value';
import { hasMask } from '../secrets/masks';
import { flawOf } from '../wire/flaws';
import { LISTS, listKindOf } from '../wire/lists';
import { idKey, messagesIn } from '../wire/message';
import { ERROR_CODE, META, TASKS_EXTENSION } from '../wire/revisions';
import { cite, type PassiveRule, type SeenMessage } from './seen';
import { describeMismatch, integer, object, string } from './matchers';

const RESOURCE_NOT_FOUND = -32002;
const errorShape = object({ code: integer, message: string });

const LABEL = '[A-Za-z](?:[A-Za-z0-9-]*[A-Za-z0-9])?';
const META_KEY = new RegExp(`^(?:${LABEL}(?:\\.${LABEL})*/)?(?:[A-Za-z0-9](?:[\\w.-]*[A-Za-z0-9])?)?$`);

function malformedMetaKey(holder: unknown): string | undefined {
  const meta = isObject(holder) ? holder._meta : undefined;
  if (isObject(meta)) for (const key in meta) if (key !== META.subscriptionId && !META_KEY.test(key)) return key;
  return undefined;
}

function listedEntries({ method, body }: SeenMessage): unknown[] {
  const kind = listKindOf(method);
  return asArray(kind && body[LISTS[kind].member]);
}

function knownResultType(resultType: unknown, clientCapabilities: JsonObject | undefined): boolean {
  if (resultType === 'complete' || resultType === 'input_required') return true;
  const extensions = Object.keys(asObject(clientCapabilities?.extensions));
  // An extension that Wirelens does not know may define any value.
  return typeof resultType === 'string' && extensions.some((name) => name !== TASKS_EXTENSION || resultType === 'task');
}

export const MESSAGE_RULES: PassiveRule[] = [
  {
    id: 'message-not-utf8',
    title: 'A message is not UTF-8',
    level: 'must',
    from: '2025-03-26',
    why: 'Strict clients drop the message, and lenient ones show damaged text.',
    fix: 'Set the output encoding to UTF-8, and send binary data as base64.',
    page: '2026-07-28/basic/transports',
    payload: ({ utf8 }) => !utf8 && 'The message holds bytes that are not UTF-8.',
  },
  {
    id: 'message-not-jsonrpc',
    title: 'A payload is not a JSON-RPC message',
    level: 'must',
    why: 'Clients discard it, so whatever it was meant to answer waits until it times out.',
    fix: 'Send one JSON object with "jsonrpc":"2.0" and either a method, or an id with a result or an error.',
    page: '2026-07-28/basic',
    payload({ carrier, text, value, revision }) {
      const flaw = carrier === 'http' && flawOf(text, value);
      if (flaw) return `The payload is no message: ${flaw.what}.`;
      const messages = messagesIn(value);
      if (messages.length === 0) return undefined;
      const wrong = messages.find(({ jsonrpc }) => jsonrpc !== '2.0');
      if (wrong) return `jsonrpc is ${cite(wrong.jsonrpc)}, but must be “2.0”.`;
      const batchless = revision !== undefined && revision !== '2025-03-26';
      return Array.isArray(value) && batchless && `The payload is a batch, which revision ${revision} does not have.`;
    },
  },
  {
    id: 'response-id-unmatched',
    title: 'A response matches no request',
    level: 'must',
    why: 'The client cannot tell what it answers, so the real request may wait for ever.',
    fix: 'Answer each request once, with its id unchanged in value and type. Never answer a notification.',
    page: '2026-07-28/basic',
    topics: ['response'],
    message({ message: { id, error }, method, accountable, http }) {
      const unreadable = error !== undefined && (id === null || id === undefined || (http?.status ?? 0) >= 400);
      if (method !== '' || unreadable || !accountable) return undefined;
      if (id === undefined) return 'The response has no id.';
      return `No request is waiting under the id ${cite(id)}. It was never used, has another type, or was answered before.`;
    },
  },
  {
    id: 'response-result-xor-error',
    title: 'A response has both a result and an error, or neither',
    level: 'must',
    why: 'Clients disagree on whether the request succeeded, and strict ones drop the response.',
    fix: 'Send exactly one of the two, and leave the other out rather than set it to null. An empty result is {}.',
    page: '2025-06-18/basic',
    topics: ['response'],
    message: ({ message: { result, error } }) =>
      (result === undefined) === (error === undefined) &&
      `The response has ${result === undefined ? 'neither result nor error' : 'both result and error'}.`,
  },
  {
    id: 'error-object-malformed',
    title: 'An error object is malformed',
    level: 'must',
    why: 'Clients fail to read the error, and report their own parse failure in its place.',
    fix: 'Give the error an integer code and a string message. Anything more goes in data.',
    page: '2026-07-28/basic',
    topics: ['error'],
    message: ({ message }) => describeMismatch('error', errorShape(message.error)),
  },
  {
    id: 'error-code-reserved',
    title: 'An error code is reserved',
    level: 'must',
    from: '2026-07-28',
    why: 'The specification has retired this code or keeps it for later, so clients may read another meaning into it.',
    fix: 'Use -32602 for a missing resource, and codes outside -32768 to -32000 for errors of your own.',
    page: '2026-07-28/basic',
    topics: ['error'],
    message({ message }) {
      const code = dig(message.error, 'code');
      if (typeof code !== 'number') return undefined;
      const retired = code === RESOURCE_NOT_FOUND || code === ERROR_CODE.urlElicitationRequired;
      return (
        (retired || (code <= -32023 && code >= -32099)) &&
        `The code ${code} is ${retired ? 'retired' : 'reserved'} in this revision.`
      );
    },
  },
  {
    id: 'notification-has-id',
    title: 'A notification has an id',
    level: 'must',
    why: 'An id makes it a request, so clients answer "Method not found" and ignore what it says.',
    fix: 'Leave the id out altogether, rather than set it to null.',
    page: '2026-07-28/basic',
    topics: ['request'],
    message: ({ message, method }) =>
      method.startsWith('notifications/') && `${method} carries the id ${cite(message.id)}.`,
  },
  {
    id: 'server-request-id-invalid',
    title: 'A request from the server has a bad id',
    level: 'must',
    until: '2025-11-25',
    why: "The client's answer cannot be told from another, or the client refuses the request.",
    fix: 'Number the requests of a session with a counter.',
    page: '2025-11-25/basic',
    topics: ['request'],
    message({ message: { id }, method, text, session, accountable }) {
      if (method.startsWith('notifications/')) return undefined;
      if (typeof id !== 'string' && !Number.isInteger(id))
        return `The id is ${cite(id)}, but must be a string or an integer.`;
      return (
        accountable &&
        session.serverRequestIds.has(idKey(id, text)) &&
        `The id ${cite(id)} was used before in this session.`
      );
    },
  },
  {
    id: 'message-shape-invalid',
    title: "A message breaks the revision's schema",
    level: 'must',
    why: 'Clients validate what they receive, and one bad member makes them refuse the whole message.',
    fix: 'Give the member the type that the schema names. Leave an optional member out rather than set it to null.',
    page: '2026-07-28/schema',
    topics: ['result', 'request', 'notification'],
    message({ message, body, shape, text }) {
      const root = message.method === undefined ? 'result' : 'params';
      const value = message.method === undefined ? message.result : message.params;
      if (value !== undefined && !isObject(value)) return `${root} is ${cite(value)}, but must be an object.`;
      const mismatch = shape?.(body);
      // A mask may stand in a key, where the sentence would not show it.
      return mismatch && !(mismatch.value === undefined && hasMask(text)) && describeMismatch(root, mismatch);
    },
  },
  {
    id: 'result-type-invalid',
    title: 'A result has no valid resultType',
    level: 'must',
    from: '2026-07-28',
    why: 'It tells a finished result from a request for input, and clients reject a value that they do not know.',
    fix: 'Add "resultType":"complete" to every ordinary result. Use the value of an extension only if the client declared it.',
    page: '2026-07-28/basic',
    topics: ['result'],
    message: ({ message: { result }, asked }) =>
      isObject(result) &&
      !knownResultType(result.resultType, asked?.clientCapabilities) &&
      `resultType is ${cite(result.resultType)}, but must be “complete”, “input_required” or the value of an agreed extension.`,
  },
  {
    id: 'result-lacks-server-info',
    title: 'Results do not name the server',
    level: 'should',
    from: '2026-07-28',
    why: 'With no handshake, this is how a client learns which server and version answered.',
    fix: `Put the name and version in each result's _meta, under ${META.serverInfo}. If you turned that off on purpose, mute this rule.`,
    page: '2026-07-28/basic',
    once: true,
    topics: ['result'],
    message: ({ message: { result } }) =>
      isObject(result) &&
      dig(result, '_meta', META.serverInfo) === undefined &&
      `The result's _meta has no ${META.serverInfo}.`,
  },
  {
    id: 'meta-key-malformed',
    title: 'A _meta key is malformed',
    level: 'must',
    from: '2025-06-18',
    why: 'Keys outside the grammar may be refused, or collide with those of others.',
    fix: 'Write keys as com.example/name. The name begins and ends with a letter or digit, and may hold hyphens, underscores and dots.',
    page: '2026-07-28/basic',
    topics: ['result', 'request', 'notification'],
    message(seen) {
      const isResult = seen.message.method === undefined;
      if (!isResult && seen.body._meta === undefined) return undefined;
      let key = malformedMetaKey(isResult ? seen.message.result : seen.body);
      if (isResult) for (const entry of listedEntries(seen)) key ??= malformedMetaKey(entry);
      return key !== undefined && `The _meta key ${cite(key)} is not of the form dotted.prefix/name.`;
    },
  },
];
