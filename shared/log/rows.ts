import type { Level } from '../rules/rule';
import type { HttpHead } from '../wire/http-head';

export type Direction = 'out' | 'in';

/** Who caused a row: the person, a check, a replay, a tapped host, an MCP App, a model or a coding agent. */
export const ORIGINS = ['person', 'check', 'replay', 'host', 'app', 'model', 'agent'] as const;
export type Origin = (typeof ORIGINS)[number];

/** Traffic that Wirelens makes to test a server, on connections of its own. */
export const isProbe = (origin: Origin | undefined): boolean => origin === 'check' || origin === 'replay';

/** Who is at the far end of a connection, where that is not the server itself. */
export const PEER_KINDS = ['app', 'model'] as const;
export type PeerKind = (typeof PEER_KINDS)[number];

/**
 * `response` is one that matches no request. `http` is an exchange that carries no message, `sse` an event that is
 * none, and `stray` a line or body that is not JSON-RPC. `event` tells of the process or the connection.
 */
export const ROW_KINDS = ['request', 'notification', 'response', 'http', 'sse', 'stderr', 'stray', 'event'] as const;
export type RowKind = (typeof ROW_KINDS)[number];

/** `tool-error` is a result with `isError`, `error` a JSON-RPC or HTTP error, and `failed` means that no answer came. */
export const ROW_STATES = [
  'none',
  'pending',
  'ok',
  'input-required',
  'tool-error',
  'error',
  'failed',
  'timeout',
  'cancelled',
] as const;
export type RowState = (typeof ROW_STATES)[number];

export const isErrorState = (state: RowState): boolean =>
  state === 'tool-error' || state === 'error' || state === 'failed' || state === 'timeout';

/** One line of the log: a request with its response, or anything that stands alone. */
export interface Row {
  /** Counts from 1 in the whole log, and never changes. */
  id: number;
  /** Milliseconds since 1970. */
  time: number;
  serverId: string;
  server: string;
  /** Absent where a recording of format 1 does not say. */
  origin?: Origin;
  peer?: PeerKind;
  kind: RowKind;
  /** `out` is towards the server. An event has none. */
  direction?: Direction;
  /** The JSON-RPC method, the HTTP method, the stream (`stderr`), or the event (`start`, `exit`, `note`, `error`, …). */
  method: string;
  /** The tool, prompt, URI or path. */
  name: string;
  /** The start of the content: arguments, a log line, an event's sentence. */
  preview: string;
  state: RowState;
  httpStatus?: number;
  errorCode?: number;
  /** Bytes of the payloads in both directions. */
  size: number;
  durationMs?: number;
  /** The row that led to this one: that of its call or stream, or else the one that its record names. */
  parent?: number;
  /** What the person wrote on the row. */
  note?: string;
  /** The ids of the rules that it breaks, gravest first, and the level of the first. */
  rules?: string[];
  level?: Level;
}

/** Sorted, disjoint, inclusive ranges of row ids. */
export type RowRanges = readonly (readonly [first: number, last: number])[];

/** Some rows of the log: those that pass `query` and, if `ranges` is given, lie in one of them. */
export interface RowScope {
  query: string;
  ranges?: RowRanges;
}

/** The status as one short word or number. */
export function statusLabel({ state, httpStatus, errorCode }: Pick<Row, 'state' | 'httpStatus' | 'errorCode'>): string {
  const labels: Record<RowState, string | number> = {
    none: errorCode ?? httpStatus ?? '',
    pending: 'pending',
    ok: httpStatus ?? 'ok',
    'input-required': 'input',
    'tool-error': 'isError',
    error: errorCode ?? httpStatus ?? 'error',
    failed: httpStatus !== undefined && httpStatus >= 300 ? httpStatus : 'failed',
    timeout: 'timeout',
    cancelled: 'cancelled',
  };
  return String(labels[state]);
}

/** Text for the window, cut at `limits.shownChars`. */
export interface ShownText {
  text: string;
  truncated: boolean;
}

export interface ShownPayload extends ShownText {
  /** `json` is indented for reading. `binary` is not UTF-8, and its bad bytes are written `\xNN`. */
  format: 'json' | 'text' | 'binary';
  bytes: number;
  /** As it arrived, if it was rewritten before it was passed on. */
  original?: ShownText;
}

export interface RowDetail {
  row: Row;
  /** What opened the row: the request, notification, line or event. */
  message?: ShownPayload;
  response?: ShownPayload;
  requestHead?: HttpHead;
  responseHead?: HttpHead;
  /** Why no answer came, in a sentence. */
  failure?: string;
  /** How many events the row's HTTP response has streamed. */
  eventCount: number;
}

/** The row's bytes as they crossed the wire, with heads and SSE framing. */
export interface RowRaw {
  sent?: ShownText;
  received?: ShownText;
}

export interface StreamEvent {
  time: number;
  /** The event as received, clipped. */
  raw: string;
  /** The row that shows it. */
  rowId: number;
}
