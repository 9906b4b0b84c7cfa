// What a passive rule is shown. The engine gathers these facts, and leaves out any that the traffic does not prove.
import type { Validation } from '../schema/validation';
import { formatCount } from '../format';
import { isObject, type JsonObject } from '../json/value';
import type { Header } from '../wire/http-head';
import type { Level, Rule } from './rule';

/** One of the client's requests. */
export interface Asked {
  method: string;
  revision: string | undefined;
  clientCapabilities: JsonObject | undefined;
  wantsLogs: boolean;
  /** What a `subscriptions/listen` asks for. */
  filter?: unknown;
  /** What a `resources/read` asks for. */
  uri?: unknown;
  acknowledged?: boolean;
  cancelled?: boolean;
  progress?: number;
}

/** A page in a listing that was followed from its start. */
export interface Page {
  repeatedName?: string;
  repeatsCursor: boolean;
  firstCacheScope: unknown;
}

/** Where a value departs from a shape. */
export interface Mismatch {
  path: string;
  value: unknown;
  expected: string;
}

/** A message from the server. */
export interface SeenMessage {
  message: JsonObject;
  /** The whole payload. */
  text: string;
  /** Its own method, or for a response that of the call. Empty for a response to nothing. */
  method: string;
  /** Its params, or the result of the call. */
  body: JsonObject;
  /** What the revision's schema asks of `body`. */
  shape: ((value: unknown) => Mismatch | undefined) | undefined;
  revision: string | undefined;
  /** The request that it answers, reports on, or whose stream it came on. */
  asked: Asked | undefined;
  /** Whether all that it could refer to was seen: the session was not joined midway, nor the client at fault. */
  accountable: boolean;
  http: SeenHttp | undefined;
  session: SeenSession;
  page?: Page;
}

export interface SeenSession {
  serverCapabilities?: JsonObject;
  clientCapabilities?: JsonObject;
  /** `initialize` was seen, and `notifications/initialized` not yet. */
  opening: boolean;
  /** How many running requests asked for log messages. */
  logListeners: number;
  serverRequestIds: ReadonlySet<string>;
}

/** A line, body or event that is not one well-formed message. */
export interface SeenPayload {
  carrier: 'stdout' | 'http';
  text: string;
  /** `undefined` when the text is not JSON. */
  value: unknown;
  utf8: boolean;
  /** Whether a line has its newline. */
  ended: boolean;
  revision: string | undefined;
}

export interface SeenHttp {
  method: string;
  url: string;
  /** `probe` is what no ordinary client would send, and `listen` a valid first GET of a session. */
  role: 'request' | 'notification' | 'listen' | 'sse-open' | 'auth' | 'probe';
  asked?: Asked;
  resumes: boolean;
  hasSession: boolean;
  status: number;
  headers: Header[];
  mediaType: string;
  /** The parsed body, and whether there was one. */
  body?: { value: unknown };
  /** Its stream held JSON with no `data:` before it, or an event that is no message. */
  spoilt?: 'unframed' | 'event';
  /** A later request in its session was served, so its refusal was not about the session. */
  sessionAlive?: boolean;
  sentEventId?: boolean;
  /** The data of an `endpoint` event. */
  endpoint?: string;
  reusedEventId?: string;
  answeredAt?: number;
  /** The time of its latest record. */
  time: number;
  auth: Readonly<SeenDiscovery>;
  revision: string | undefined;
}

/** How far the search for a protected server's metadata has come. */
export interface SeenDiscovery {
  challenged: boolean;
  /** What the challenge gave as `resource_metadata`. */
  metadataUrl?: string;
  found: boolean;
}

/** What happened, or nothing if the rule holds. A level replaces the rule's own. */
export type Breach = string | { message: string; level: Level } | undefined | false;

export interface PassiveRule extends Rule {
  /** Reported for the first breach on a connection only. */
  once?: true;
  /** A sentence that cites a mask is dropped, since the true value is unknown, unless the rule holds for any value. */
  despiteMasks?: true;
  /**
   * The messages that `message` judges: `response`, `error`, `result`, `request`, `notification`, `input_required`,
   * the method of a request or notification, a method followed by ` result`, or `text` for the payload's own text.
   */
  topics?: readonly string[];
  message?: (seen: SeenMessage) => Breach;
  /** Every line or whole payload that is not one well-formed message. */
  payload?: (seen: SeenPayload) => Breach;
  /** The head of an HTTP response. */
  head?: (seen: SeenHttp) => Breach;
  /** An event that names a type or an id. */
  event?: (seen: SeenHttp) => Breach;
  /** An HTTP response is over. `whole` means that the server ended it. */
  end?: (seen: SeenHttp, whole: boolean) => Breach;
  /** What the client noted of the process and the signal that it had to send, with how long it waits at shutdown. */
  note?: (note: { message: string; signal?: string }, shutdownWaitMs: number) => Breach;
  /** The validation of a tool's `outputSchema` on its result. */
  output?: (validation: Validation) => Breach;
}

/** A server's value in a sentence. It is left whole, so that a secret in it can be masked before it is shortened. */
export function cite(value: unknown): string {
  if (typeof value === 'string') return `“${value}”`;
  if (value === undefined) return 'missing';
  return Array.isArray(value) ? 'an array' : isObject(value) ? 'an object' : JSON.stringify(value);
}

/** The first breach among `items`, with a count of the others. */
export function firstOf<Item>(items: readonly Item[], judge: (item: Item) => string | undefined | false): Breach {
  const [first, ...others] = items.map(judge).filter((breach) => typeof breach === 'string');
  return first && (others.length > 0 ? `${first} The same goes for ${formatCount(others.length)} more.` : first);
}
