// Reads the parts of a row back from the recording.
import { arrayText, quote } from '#shared/json/edit';
import { compactJson, prettyJson } from '#shared/json/layout';
import { itemsAt, textAt } from '#shared/json/spans';
import { limits } from '#shared/limits';
import type { ShownPayload, ShownText } from '#shared/log/rows';
import { parseHead, type HttpHead } from '#shared/wire/http-head';
import { kindOf } from '#shared/wire/message';
import {
  contentOf,
  decodedText,
  isTraffic,
  sizeOf,
  type Content,
  type Payload,
  type Traffic,
} from '../recording/records';
import type { Log } from './log';

export function trafficAt(log: Log, number: number): Traffic | undefined {
  const record = log.read(number);
  return record && isTraffic(record) ? record : undefined;
}

type Part = 'message' | 'response' | 'requestHead' | 'responseHead';

export const partOf = (log: Log, row: number, part: Part): Traffic | undefined =>
  trafficAt(log, log.index.rows[part].get(row));

export function headIn(log: Log, row: number, part: 'requestHead' | 'responseHead'): HttpHead | undefined {
  const record = partOf(log, row, part);
  return record && parseHead(decodedText(record));
}

export function messageOf(log: Log, row: number): Content | undefined {
  const record = partOf(log, row, 'message');
  return record && contentOf(record);
}

/** The responses to a batch as one array, if the server sent them one by one. */
export function gatheredResponses(log: Log, row: number): Content | undefined {
  const { rows, records } = log.index;
  if (rows.methodOf(row) !== 'batch') return undefined;
  const responses: Content[] = [];
  for (let number = rows.message.get(row) + 1; number <= rows.response.get(row); number++) {
    const record = records.row.get(number) === row ? trafficAt(log, number) : undefined;
    const content = record && record.type !== 'head' ? contentOf(record) : undefined;
    if (content && kindOf(content.value) === 'response') responses.push(content);
  }
  if (responses.length < 2) return undefined;
  return { text: arrayText(responses.map(({ text }) => text)), value: responses.map(({ value }) => value) };
}

/** Of a batch that answers several rows, each gets its own item. */
export function responseOf(log: Log, row: number): Content | undefined {
  const record = partOf(log, row, 'response');
  const content = gatheredResponses(log, row) ?? (record && contentOf(record));
  if (!content || !Array.isArray(content.value)) return content;
  const id = textAt(messageOf(log, row)?.text ?? '', 'id');
  const items = itemsAt(content.text);
  const index = id === undefined ? -1 : items.findIndex((item) => textAt(item, 'id') === id);
  return index < 0 ? content : { text: items[index] ?? '', value: content.value[index] };
}

/** Like `responseOf`, but a lone JSON object, which may be huge, is not parsed. */
export function responseTextOf(log: Log, row: number): string {
  const record = partOf(log, row, 'response');
  return record?.form === 'json' && record.text.startsWith('{') ? record.text : (responseOf(log, row)?.text ?? '');
}

/** A body that is not JSON, such as a proxy's error page, is kept as a string. */
export const bodyText = ({ text, value }: Content): string => (value === undefined ? quote(text) : compactJson(text));

/** The sentence of an event or a failure. */
export function sentenceAt(log: Log, number: number): string | undefined {
  const record = log.read(number);
  return record && 'message' in record ? record.message : undefined;
}

export const shown = (text: string, maxChars: number = limits.shownChars): ShownText => ({
  text: text.slice(0, maxChars),
  truncated: text.length > maxChars,
});

const UTF8_SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/** The payload's text, with each byte that is not UTF-8 written `\xNN`. */
export function readableText({ form, text }: Payload): string {
  if (form !== 'bytes') return text;
  return text.slice(0, limits.shownChars + 1).replace(UTF8_SEQUENCE, (sequence) => {
    const bytes = Buffer.from(sequence, 'latin1');
    const char = bytes.toString();
    return Buffer.from(char).equals(bytes) ? char : bytes.toString('hex').replace(/../g, '\\x$&');
  });
}

export const shownJson = (text: string): ShownText => shown(prettyJson(text, limits.shownChars + 1));

export const shownPayload = (record: Traffic): ShownPayload => ({
  ...shownContent(record),
  original: record.original === undefined ? undefined : shown(record.original),
});

function shownContent(record: Traffic): ShownPayload {
  const bytes = sizeOf(record);
  if (record.form === 'bytes') return { format: 'binary', bytes, ...shown(readableText(record)) };
  const content = record.form === 'json' ? undefined : contentOf(record);
  if (content && content.value === undefined) return { format: 'text', bytes, ...shown(content.text) };
  return { format: 'json', bytes, ...shownJson(content?.text ?? record.text) };
}
