import { asArray, asObject, asString, dig, isObject, type JsonObject } from '../json/value';
import { CALL_METHODS } from '../wire/message';
import { META } from '../wire/revisions';
import { inputRequestsOf } from './connection';
import { cite, firstOf, type PassiveRule } from './seen';

export const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';
const LISTEN = 'subscriptions/listen';
const INPUT_METHODS: unknown[] = ['elicitation/create', 'sampling/createMessage', 'roots/list'];

/** The member of a subscription's filter that asks for each change. */
const FILTER_MEMBERS = new Map([
  ['notifications/tools/list_changed', 'toolsListChanged'],
  ['notifications/prompts/list_changed', 'promptsListChanged'],
  ['notifications/resources/list_changed', 'resourcesListChanged'],
  ['notifications/resources/updated', 'resourceSubscriptions'],
]);

function isFormField(field: JsonObject, revision: string): boolean {
  if (field.type !== 'array') return ['string', 'number', 'integer', 'boolean'].includes(asString(field.type) ?? '');
  return revision >= '2025-11-25' && Array.isArray(dig(field.items, 'enum') ?? dig(field.items, 'anyOf'));
}

function elicitationFault({ mode, url, requestedSchema }: JsonObject, revision: string): string | false {
  if (mode === 'url')
    return (
      revision >= '2025-11-25' && !URL.canParse(asString(url) ?? '') && `The url is ${cite(url)}, but must be a URL.`
    );
  const properties = dig(requestedSchema, 'properties');
  if (dig(requestedSchema, 'type') !== 'object' || !isObject(properties))
    return 'requestedSchema is not an object schema with properties.';
  const name = Object.keys(properties).find((key) => !isFormField(asObject(properties[key]), revision));
  return (
    name !== undefined &&
    `The field ${cite(name)} is not a string, number, boolean or choice. Its type is ${cite(dig(properties[name], 'type'))}.`
  );
}

export const NOTIFICATION_RULES: PassiveRule[] = [
  {
    id: 'progress-token-unknown',
    title: 'Progress names no running request',
    level: 'must',
    why: 'The client has nowhere to show it, and some report it as an error.',
    fix: "Report progress only with the progressToken from the request's _meta, and stop before you answer.",
    page: '2026-07-28/basic/patterns/progress',
    topics: ['notifications/progress'],
    message: ({ asked, accountable, body, http }) =>
      // On the GET stream it may have been overtaken by the response.
      !asked &&
      accountable &&
      http?.role !== 'listen' &&
      `The token ${cite(body.progressToken)} was never issued, or its request has finished.`,
  },
  {
    id: 'progress-not-increasing',
    title: 'Progress does not increase',
    level: 'must',
    why: 'A progress bar stalls or jumps back, and clients may ignore the update.',
    fix: 'Send a larger progress value each time, across all phases of the work. Fractions are allowed.',
    page: '2026-07-28/basic/patterns/progress',
    topics: ['notifications/progress'],
    message: ({ asked, accountable, body: { progress } }) =>
      accountable &&
      typeof progress === 'number' &&
      asked?.progress !== undefined &&
      progress <= asked.progress &&
      `Progress went from ${asked.progress} to ${progress}.`,
  },
  {
    id: 'log-not-requested',
    title: 'A log message was not asked for',
    level: 'must',
    from: '2026-07-28',
    why: 'Logs belong to the request that asked for them. Others may reach a client that should not see them.',
    fix: `Log only while serving a request whose _meta has ${META.logLevel}. Send all else to stderr.`,
    page: '2026-07-28/server/utilities/logging',
    topics: ['notifications/message'],
    message({ asked, session, accountable }) {
      if (asked?.method === LISTEN) return 'The log message came on a subscription.';
      const wanted = asked ? asked.wantsLogs : session.logListeners > 0 || !accountable;
      return !wanted && 'The log message belongs to no request that set a log level.';
    },
  },
  {
    id: 'subscription-ack-not-first',
    title: 'A subscription delivers before it is acknowledged',
    level: 'must',
    from: '2026-07-28',
    why: 'Until the acknowledgement a client does not know what was granted, and may drop what comes.',
    fix: `Send ${ACKNOWLEDGED} first.`,
    page: '2026-07-28/basic/patterns/subscriptions',
    topics: ['notification'],
    message: ({ asked, method }) =>
      asked?.method === LISTEN &&
      !asked.acknowledged &&
      method !== ACKNOWLEDGED &&
      method !== 'notifications/cancelled' &&
      `${cite(method)} came ahead of the acknowledgement.`,
  },
  {
    id: 'subscription-stray-notification',
    title: 'A change is announced outside a subscription',
    level: 'must',
    from: '2026-07-28',
    why: 'Clients route changes by their subscription, and drop one that they did not ask for.',
    fix: `Send a change only to subscriptions whose filter asks for it, with the id of that request in _meta under ${META.subscriptionId}.`,
    page: '2026-07-28/basic/patterns/subscriptions',
    topics: [...FILTER_MEMBERS.keys()],
    message({ asked, method, body, accountable }) {
      const id = dig(body, '_meta', META.subscriptionId);
      if (id === undefined) return `${method} has no subscriptionId.`;
      if (asked?.method !== LISTEN) return accountable && `The subscriptionId ${cite(id)} names no open subscription.`;
      const wanted = dig(asked.filter, FILTER_MEMBERS.get(method) ?? '');
      return wanted !== true && asArray(wanted).length === 0 && `The subscription did not ask for ${method}.`;
    },
  },
  {
    id: 'input-required-invalid',
    title: 'An input_required result is invalid',
    level: 'must',
    from: '2026-07-28',
    why: 'The client cannot gather the input or retry, so the call fails or goes round for ever.',
    fix: 'Use it only for tools/call, prompts/get and resources/read, with requestState or with inputRequests for elicitation, sampling or roots.',
    page: '2026-07-28/basic/patterns/mrtr',
    topics: ['input_required'],
    message(seen) {
      const { body, asked } = seen;
      if (asked && !CALL_METHODS.includes(asked.method)) return `input_required is no answer to ${cite(asked.method)}.`;
      if (!isObject(body.inputRequests) && typeof body.requestState !== 'string')
        return 'The result has neither inputRequests nor requestState.';
      return firstOf(
        inputRequestsOf(seen),
        ({ method }) => !INPUT_METHODS.includes(method) && `The method of an input request is ${cite(method)}.`,
      );
    },
  },
  {
    id: 'elicitation-malformed',
    title: 'An elicitation cannot be shown',
    level: 'must',
    from: '2025-06-18',
    why: 'Clients draw only flat forms and open only real URLs, so they refuse the request.',
    fix: 'Ask for top-level strings, numbers, booleans and choices. In URL mode, give an absolute URL.',
    page: '2026-07-28/client/elicitation',
    topics: ['elicitation/create', 'input_required'],
    message: (seen) =>
      firstOf(
        inputRequestsOf(seen),
        ({ method, params }) =>
          method === 'elicitation/create' && elicitationFault(asObject(params), seen.revision ?? ''),
      ),
  },
];
