import { asArray, asObject, dig, isObject, type JsonObject } from '../json/value';
import { LISTS } from '../wire/lists';
import { cite, firstOf, type PassiveRule, type SeenMessage } from './seen';

/** The capability that each topic needs, and the member that shows something was served. */
const SERVED = new Map<string, { capability: string; member: string }>([
  ...Object.values(LISTS).map((list) => [list.method, list] as const),
  ['tools/call', { capability: 'tools', member: 'content' }],
  ['prompts/get', { capability: 'prompts', member: 'messages' }],
  ['resources/read', { capability: 'resources', member: 'contents' }],
]);

function capabilityUsed({ method, body, revision = '' }: SeenMessage): string | false {
  if (method === 'notifications/message') return 'logging';
  if (method === 'completion/complete')
    return revision >= '2025-03-26' && asArray(dig(body, 'completion', 'values')).length > 0 && 'completions';
  const served = SERVED.get(method);
  return !!served && body.isError !== true && asArray(body[served.member]).length > 0 && served.capability;
}

/** What the server asks of the client: the message itself, or the requests inside an `input_required` result. */
export const inputRequestsOf = ({ message }: SeenMessage): JsonObject[] =>
  message.method === undefined
    ? Object.values(asObject(dig(message.result, 'inputRequests'))).map(asObject)
    : [message];

function missingCapability({ method, params }: JsonObject, offered: JsonObject): string | false {
  const { roots, sampling, elicitation } = offered;
  if (method === 'roots/list') return !roots && 'roots';
  if (method === 'sampling/createMessage') {
    if (!sampling) return 'sampling';
    return asArray(dig(params, 'tools')).length > 0 && !dig(sampling, 'tools') && 'sampling.tools';
  }
  if (method !== 'elicitation/create') return false;
  if (!isObject(elicitation)) return 'elicitation';
  if (dig(params, 'mode') === 'url') return !elicitation.url && 'elicitation.url';
  // An empty capability means forms alone.
  return !!elicitation.url && !elicitation.form && 'elicitation.form';
}

export const CONNECTION_RULES: PassiveRule[] = [
  {
    id: 'request-before-initialized',
    title: 'The server asks before the handshake is over',
    level: 'should',
    until: '2025-11-25',
    why: 'The client may not be ready, and can refuse or drop the request.',
    fix: 'Wait for notifications/initialized before any request but ping.',
    page: '2025-11-25/basic/lifecycle',
    topics: ['request'],
    message: ({ method, session }) =>
      session.opening &&
      method !== 'ping' &&
      !method.startsWith('notifications/') &&
      `${cite(method)} was sent ahead of notifications/initialized.`,
  },
  {
    id: 'server-sent-request',
    title: 'The server sends a request of its own',
    level: 'must',
    from: '2026-07-28',
    why: 'Clients of this revision answer no requests, so the server waits for ever.',
    fix: 'Return an input_required result that holds the request, and read the answer from the retry.',
    page: '2026-07-28/basic/patterns/mrtr',
    topics: ['request'],
    message: ({ method }) => !method.startsWith('notifications/') && `The server sent the request ${cite(method)}.`,
  },
  {
    id: 'server-capability-undeclared',
    title: 'A feature is served but not declared',
    level: 'must',
    why: 'Clients go by the capabilities, so most will never ask for the feature or listen to it.',
    fix: 'Add the capability to the result of initialize or server/discover.',
    page: '2026-07-28/server/tools',
    topics: [
      'notifications/message',
      'completion/complete result',
      ...Array.from(SERVED.keys(), (method) => `${method} result`),
    ],
    message(seen) {
      const declared = seen.session.serverCapabilities;
      if (!declared || (declared.logging && seen.message.method !== undefined)) return undefined;
      const used = capabilityUsed(seen);
      return (
        used &&
        declared[used] === undefined &&
        `The server uses ${seen.method}, but did not declare the capability “${used}”.`
      );
    },
  },
  {
    id: 'client-capability-ignored',
    title: 'The server wants what the client did not offer',
    level: 'must',
    earlier: { before: '2025-06-18', level: 'should' },
    why: 'The client cannot serve the request, so the call that needs it fails.',
    fix: "Look at the client's capabilities first. Do without, or return an error that names what is missing.",
    page: '2025-11-25/basic/lifecycle',
    topics: ['request', 'input_required'],
    message(seen) {
      const offered = seen.asked?.clientCapabilities ?? seen.session.clientCapabilities;
      return firstOf(offered ? inputRequestsOf(seen) : [], (request) => {
        const missing = missingCapability(request, asObject(offered));
        return (
          missing && `${cite(request.method)} needs the capability “${missing}”, which the client did not declare.`
        );
      });
    },
  },
];
