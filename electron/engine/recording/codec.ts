import { quote } from '#shared/json/edit';
import { asNumber, asString, dig, isObject, tryParse } from '#shared/json/value';
import { ORIGINS, PEER_KINDS } from '#shared/log/rows';
import { LEVELS } from '#shared/rules/rule';
import { serverConfigSchema } from '#shared/servers/config';
import { TRANSPORT_NAMES } from '#shared/servers/describe';
import {
  isTraffic,
  sessionEditsSchema,
  textPayload,
  upgradeEdits,
  type ConnectionData,
  type Traffic,
  type WireRecord,
} from './records';

/** Format 2 only adds fields, so the reader goes by the fields that a record has. */
const FORMAT_VERSION = 2;

export const encodeFileHeader = (created: Date): string =>
  JSON.stringify({ wirelens: FORMAT_VERSION, format: 'recording', created: created.toISOString() });

export function checkFileHeader(line: string, fileName: string): void {
  // A file that was cut inside its first line is a recording of nothing.
  if (encodeFileHeader(new Date(0)).replace(/\d/g, '0').startsWith(line.replace(/\d/g, '0')) && !line.endsWith('}'))
    return;
  const header = tryParse(line.replace(/^\uFEFF/, ''));
  const version = dig(header, 'wirelens');
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new Error(
      `${fileName} is in format version ${version}, and this Wirelens reads up to ${FORMAT_VERSION}. Update Wirelens to open it.`,
    );
  }
  if ((version !== 1 && version !== FORMAT_VERSION) || dig(header, 'format') !== 'recording') {
    throw new Error(`${fileName} is not a Wirelens recording: its first line is not a recording's header.`);
  }
}

/** A line's usual end is left out of the file. */
const usualAfter = (type: Traffic['type']): string => (type === 'line' || type === 'stderr' ? '\n' : '');

function encodeTraffic(record: Traffic): string {
  const { type, time, connection, direction, exchange, url, purpose, before, after = '', form, text } = record;
  let line = `{"type":"${type}","time":${time},"connection":${connection},"direction":"${direction}"`;
  if (exchange !== undefined) line += `,"exchange":${exchange}`;
  if (url !== undefined) line += `,"url":${quote(url)}`;
  if (record.timing) line += `,"timing":${JSON.stringify(record.timing)}`;
  if (purpose !== undefined) line += `,"purpose":"${purpose}"`;
  if (record.origin) line += `,"origin":"${record.origin}"`;
  if (record.parent) line += `,"parent":${record.parent}`;
  if (record.original !== undefined) line += `,"original":${quote(record.original)}`;
  if (before) line += `,"before":${quote(before)}`;
  if (after !== usualAfter(type)) line += `,"after":${quote(after)}`;
  if (form === 'bytes') return `${line},"base64":"${Buffer.from(text, 'latin1').toString('base64')}"}`;
  const fitsOnLine = form === 'json' && !text.includes('\n') && !text.includes('\r');
  return fitsOnLine ? `${line},"json":${text}}` : `${line},"text":${quote(text)}}`;
}

/** One line, without its newline. The payload or message comes last, where a search and `decodeRecord` expect it. */
export function encodeRecord(record: WireRecord): string {
  if (isTraffic(record)) return encodeTraffic(record);
  const { type, time, connection, message, ...rest } = { message: undefined, ...record };
  return JSON.stringify({ type, time, connection, ...rest, message });
}

/** Outside a string only a key is followed by a colon, and inside one every quote is escaped. */
const CONTENT_KEY = /,"(?:json|text|base64|message)":/;
const JSON_KEY = ',"json":';

/** Where the payload or message begins in a record's line. */
export function contentStart(line: string): number {
  const match = CONTENT_KEY.exec(line);
  return match ? match.index + match[0].length : line.length;
}

const TRAFFIC_TYPES = new Set<unknown>(['line', 'stderr', 'head', 'body', 'sse']);

function decodeTraffic(line: string, stored: Record<string, unknown>): Traffic | undefined {
  const { type, time, connection, direction, exchange, purpose } = stored as unknown as Traffic;
  if (direction !== 'in' && direction !== 'out') return undefined;
  const record: Traffic = {
    type,
    time,
    connection,
    direction,
    exchange,
    purpose,
    origin: ORIGINS.find((origin) => origin === stored.origin),
    parent: asNumber(stored.parent),
    original: asString(stored.original),
    url: asString(stored.url),
    timing: isObject(stored.timing)
      ? { connectMs: asNumber(stored.timing.connectMs), tlsMs: asNumber(stored.timing.tlsMs) }
      : undefined,
    before: asString(stored.before),
    after: asString(stored.after) ?? usualAfter(type),
    form: 'json',
    text: '',
    value: stored.json,
  };
  if (stored.json !== undefined) {
    const key = line.indexOf(JSON_KEY);
    if (key < 0 || Object.keys(stored).at(-1) !== 'json') return undefined;
    record.text = line.slice(key + JSON_KEY.length, line.lastIndexOf('}'));
  } else if (typeof stored.base64 === 'string') {
    record.form = 'bytes';
    record.text = Buffer.from(stored.base64, 'base64').toString('latin1');
  } else if (typeof stored.text !== 'string') return undefined;
  else if (type === 'line' || type === 'body') Object.assign(record, textPayload(stored.text, record.after));
  else Object.assign(record, { form: 'text', text: stored.text });
  return record;
}

/** Format 1 has no origins, and records a check or a replay from the window as a server of its own. */
const FORMAT_1_PROBES = { check: /^check-/, replay: /-replay$/ } as const;

function decodeConnection(stored: Record<string, unknown>): ConnectionData | undefined {
  const server = serverConfigSchema.safeParse(stored.server).data;
  if (!server) return undefined;
  let origin = ORIGINS.find((one) => one === stored.origin);
  for (const probe of ['check', 'replay'] as const) {
    if (origin || !server.id.endsWith(`-${probe}`)) continue;
    origin = probe;
    server.id = server.id.slice(0, -probe.length - 1);
    server.name = server.name.replace(FORMAT_1_PROBES[probe], '');
  }
  const peer = PEER_KINDS.find((one) => one === stored.peer);
  return { type: 'connection', origin, peer, resumes: asNumber(stored.resumes), server };
}

/** Format 1 tells only in these words that a server had to be sent a signal. */
const FORMAT_1_SIGNAL = /^The server was still running .*, so it is sent (SIG[A-Z]+)\.$/;

const PLAIN_LINE = /^\{"type":"line","time":(\d{1,15}(?:\.\d+)?),"connection":(\d+),"direction":"in","json":/;

/** The lines of one chunk have the same envelope, so the latest is tried first. */
let envelope = { text: '\n', time: 0, connection: 0 };

/** Most records of a large file are a server's line, whose envelope is read faster by its shape than by parsing. */
function decodePlainLine(line: string, ascii: boolean): Traffic | undefined {
  if (!line.endsWith('}')) return undefined;
  if (line.slice(0, envelope.text.length) !== envelope.text) {
    const match = PLAIN_LINE.exec(line);
    if (!match) return undefined;
    envelope = { text: match[0], time: Number(match[1]), connection: Number(match[2]) };
  }
  const { time, connection } = envelope;
  const text = line.slice(envelope.text.length, -1);
  const value = tryParse(text);
  if (value === undefined) return undefined;
  return { type: 'line', time, connection, direction: 'in', form: 'json', text, after: '\n', value, ascii };
}

/** Returns `undefined` for a torn or foreign line. */
export function decodeRecord(line: string, ascii = false): WireRecord | undefined {
  const plain = decodePlainLine(line, ascii);
  if (plain) return plain;
  const stored = tryParse(line);
  if (!isObject(stored) || typeof stored.time !== 'number' || typeof stored.connection !== 'number') return undefined;
  if (Number.isNaN(new Date(stored.time).getTime())) return undefined;
  if (TRAFFIC_TYPES.has(stored.type)) return decodeTraffic(line, stored);
  const { time, connection } = stored;
  if (stored.type === 'connection') {
    const opened = decodeConnection(stored);
    return opened && { ...opened, time, connection };
  }
  if (stored.type === 'state') {
    const state = sessionEditsSchema.safeParse(upgradeEdits(stored.state)).data;
    return state && { type: 'state', time, connection, state };
  }
  if (
    stored.event === 'finding' &&
    !(typeof stored.rule === 'string' && Number.isInteger(stored.row) && LEVELS.some((level) => level === stored.level))
  )
    return undefined;
  if (
    stored.event === 'ready' &&
    !(typeof stored.revision === 'string' && Object.hasOwn(TRANSPORT_NAMES, asString(stored.transport) ?? ''))
  )
    return undefined;
  const signal = stored.event === 'note' && FORMAT_1_SIGNAL.exec(asString(stored.message) ?? '')?.[1];
  if (signal) stored.signal ??= signal;
  const complete =
    !('form' in stored) &&
    (stored.type === 'end'
      ? typeof (stored.message ?? '') === 'string'
      : typeof stored.message === 'string' &&
        typeof (stored.type === 'event' ? stored.event : stored.type === 'unanswered' && stored.id) === 'string');
  return complete ? (stored as unknown as WireRecord) : undefined;
}

/** Reads a line that is known to be a good record, and leaves a JSON payload unparsed. */
export function decodeKnownRecord(line: string): WireRecord | undefined {
  const key = line.indexOf(JSON_KEY);
  if (key < 0) return decodeRecord(line);
  const hollow = decodeRecord(`${line.slice(0, key)},"json":0}`);
  if (!hollow || !isTraffic(hollow)) return decodeRecord(line);
  return { ...hollow, text: line.slice(key + JSON_KEY.length, line.lastIndexOf('}')), value: undefined };
}
