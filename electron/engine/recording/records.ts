// The records of a `.wirelens` file, as docs/recording-format.md describes them.
import { isUtf8 } from 'node:buffer';
import * as z from 'zod/mini';
import { isObject, tryParse } from '#shared/json/value';
import type { Direction, Origin, PeerKind } from '#shared/log/rows';
import type { Finding } from '#shared/rules/rule';
import { serverConfigSchema, type ServerConfig } from '#shared/servers/config';
import type { TransportKind } from '#shared/servers/describe';
import type { FlawCode } from '#shared/wire/flaws';
import { parseHead, type HttpHead } from '#shared/wire/http-head';
import { carriesMessage, parseSse, type SseFields } from '#shared/wire/sse';

/** What a person adds to a recording. */
export const sessionEditsSchema = z.object({
  name: z.optional(z.string()),
  servers: z.optional(z.array(serverConfigSchema)),
  /** By row. */
  notes: z.optional(z.record(z.string(), z.string())),
  /** The window's selection and drafts, as JSON text. */
  windowState: z.optional(z.string()),
});

/** Format 1 of recordings and of the data folder has `windowState` under another name. */
export const upgradeEdits = (stored: unknown): unknown =>
  isObject(stored) ? { windowState: stored.desk, ...stored } : stored;

export type SessionEdits = z.output<typeof sessionEditsSchema>;

export interface Stamp {
  /** Milliseconds since 1970. */
  time: number;
  connection: number;
}

/** The bytes on the wire are `before`, `text` and `after` in a row. */
export interface Payload {
  /** `bytes` is not UTF-8, and `text` then holds one character a byte. */
  form: 'json' | 'text' | 'bytes';
  text: string;
  before?: string;
  after?: string;
  /** `text` parsed, where the form is `json`. Never stored. */
  value?: unknown;
  /** Set where `text` is known to be ASCII, which spares counting its bytes. Never stored. */
  ascii?: boolean;
  /** The fields of an SSE event, where they are already parsed. Never stored. */
  sse?: SseFields;
  /** The same for an HTTP head. */
  head?: HttpHead;
}

/** How long it took to look up the name and connect, and then to shake hands. */
export interface SocketTiming {
  connectMs?: number;
  tlsMs?: number;
}

export interface TrafficData extends Payload {
  type: 'line' | 'stderr' | 'head' | 'body' | 'sse';
  direction: Direction;
  /** Numbers the HTTP exchanges of a connection. */
  exchange?: number;
  /** On a request's head. */
  url?: string;
  /** On a response's head. */
  timing?: SocketTiming;
  purpose?: 'auth';
  /** Where it is not that of the connection. */
  origin?: Origin;
  /** The row that led to this message, such as the call whose App sent it. */
  parent?: number;
  /** The payload as it arrived, where it was rewritten before it was passed on. */
  original?: string;
}

export interface ConnectionData {
  type: 'connection';
  server: ServerConfig;
  /** Format 1 has none. */
  origin?: Origin;
  peer?: PeerKind;
  /** The connection whose session it continues. */
  resumes?: number;
}

export type UnansweredReason = 'failed' | 'timeout' | 'cancelled';

export type RecordData =
  | TrafficData
  | ConnectionData
  /** The last record of a saved file. */
  | { type: 'state'; state: SessionEdits }
  /** An HTTP exchange is over. `message` says why, if it broke, and `closedBy` who hung up, if anyone did. */
  | { type: 'end'; exchange: number; message?: string; closedBy?: 'client' | 'server' }
  /** The client stopped waiting for the request whose id, as JSON text, is `id`. `flaw` says that a reply came, and was none. */
  | { type: 'unanswered'; id: string; reason: UnansweredReason; message: string; flaw?: FlawCode; exchange?: number }
  | {
      type: 'event';
      event: 'start' | 'exit' | 'note' | 'error' | 'session-ended' | 'closed';
      message: string;
      pid?: number;
      code?: number;
      /** On an `exit`, what ended the process. On a `note`, what the client had to send to a server that would not stop. */
      signal?: string;
    }
  /** What a probe found on an earlier row. Other findings are worked out from the traffic. */
  | ({ type: 'event'; event: 'finding' } & Finding)
  | { type: 'event'; event: 'ready'; message: string; transport: TransportKind; revision: string };

export type WireRecord = Stamp & RecordData;
export type Traffic = Stamp & TrafficData;

export const isTraffic = (record: WireRecord): record is Traffic => 'form' in record;

export function textPayload(text: string, after?: string, ascii?: boolean): Payload {
  const value = tryParse(text);
  return { form: value === undefined ? 'text' : 'json', text, after, value, ascii };
}

export const bytesPayload = (bytes: Buffer, after?: string): Payload =>
  isUtf8(bytes) ? textPayload(bytes.toString(), after) : { form: 'bytes', text: bytes.toString('latin1'), after };

/** A block with one line of JSON keeps that line apart from its framing, so that the file reads well in `jq`. */
export function ssePayload(block: Buffer): Payload {
  if (!isUtf8(block)) return { form: 'bytes', text: block.toString('latin1') };
  const text = block.toString();
  const sse = parseSse(text);
  const { data = '', dataStart } = sse;
  const value = dataStart === undefined ? undefined : tryParse(data);
  if (dataStart === undefined || value === undefined) return { form: 'text', text, sse };
  return {
    form: 'json',
    text: data,
    before: text.slice(0, dataStart),
    after: text.slice(dataStart + data.length),
    value,
    sse,
  };
}

/** The text as a lenient client would decode it. */
export const decodedText = ({ form, text }: Payload): string =>
  form === 'bytes' ? Buffer.from(text, 'latin1').toString() : text;

export const wireText = (payload: Payload): string => (payload.before ?? '') + payload.text + (payload.after ?? '');

export const sizeOf = ({ form, text, ascii }: Payload): number =>
  ascii || form === 'bytes' ? text.length : Buffer.byteLength(text);

export const sseFieldsOf = (payload: Payload): SseFields =>
  (payload.sse ??=
    payload.form === 'json'
      ? { ...parseSse(wireText({ ...payload, text: '' })), data: payload.text }
      : parseSse(decodedText(payload)));

/** A block of an event stream that is JSON, with no `data:` before it. */
export const isUnframed = (payload: Payload): boolean =>
  payload.form !== 'json' && /^\s*[{[]/.test(payload.text) && sseFieldsOf(payload).data === undefined;

export const headOf = (payload: Payload): HttpHead => (payload.head ??= parseHead(payload.text));

export interface Content {
  text: string;
  /** `undefined` when the text is not JSON. */
  value: unknown;
}

/** What a line, body or event says, without its framing. */
export function contentOf(traffic: TrafficData): Content {
  if (traffic.form === 'json') return { text: traffic.text, value: (traffic.value ??= JSON.parse(traffic.text)) };
  if (traffic.type !== 'sse' && traffic.form === 'text') return { text: traffic.text, value: undefined };
  const fields = traffic.type === 'sse' ? sseFieldsOf(traffic) : undefined;
  const text = fields && carriesMessage(fields) ? (fields.data ?? '') : decodedText(traffic);
  return { text, value: tryParse(text) };
}
