import type { ExchangeTiming } from '#shared/api/log';
import { clip } from '#shared/format';
import { objectText, quote } from '#shared/json/edit';
import { compactJson } from '#shared/json/layout';
import { textAt } from '#shared/json/spans';
import { limits } from '#shared/limits';
import type { Row, RowDetail, RowRaw, ShownText, StreamEvent } from '#shared/log/rows';
import { contentOf, wireText, type Traffic } from '../../recording/records';
import type { Log } from '../log';
import {
  bodyText,
  gatheredResponses,
  headIn,
  partOf,
  readableText,
  sentenceAt,
  shown,
  shownJson,
  shownPayload,
  trafficAt,
} from '../payloads';

const MAX_VOCABULARY = 2000;
const PREVIEW_CHARS = 200;
/** A longer record is previewed from its first bytes alone. */
const PREVIEW_BYTES = 8192;

/** `text` may be cut short, which the span finder tolerates. */
function messagePreview(text: string): string {
  const detail = textAt(text, 'params', 'arguments') ?? textAt(text, 'params', 'data') ?? textAt(text, 'error');
  if (detail !== undefined) return detail === '{}' ? '' : compactJson(detail);
  const params = textAt(text, 'params') ?? textAt(text, 'result') ?? '';
  const meta = textAt(params, '_meta');
  const rest =
    meta === undefined
      ? params
      : compactJson(params)
          .replace(`"_meta":${compactJson(meta)}`, '')
          .replace(/^\{,|,\}$/, (edge) => edge.replace(',', ''));
  return rest === '{}' ? '' : compactJson(rest);
}

function previewOf(log: Log, row: number): string {
  const { rows } = log.index;
  const { length, contentStart } = log.recording;
  const number = rows.message.get(row);
  const kind = rows.kind(row);
  if (number === 0) return '';
  if (kind === 'event') return sentenceAt(log, number)?.split('\n')[0] ?? '';
  const record = length.get(number) > PREVIEW_BYTES ? undefined : trafficAt(log, number);
  const text = record ? readableText(record) : log.lineOf(number, PREVIEW_BYTES).slice(contentStart.get(number));
  const isMessage = kind === 'request' || kind === 'notification' || kind === 'response';
  try {
    return isMessage && text.trimStart().startsWith('{') ? messagePreview(text) : text.trimEnd();
  } catch {
    // The cut fell inside a key.
    return text;
  }
}

export function rowAt(log: Log, id: number): Row {
  const { rows } = log.index;
  if (!(id >= 1 && id <= rows.count)) throw new Error(`The log has no row ${id}.`);
  const conversation = log.index.conversationOf(id);
  const findings = log.findings.ofRow(id);
  return {
    id,
    time: rows.time.get(id),
    serverId: conversation?.server.id ?? '',
    server: conversation?.label ?? '',
    origin: log.index.originOf(id),
    peer: conversation?.peer,
    kind: rows.kind(id),
    direction: rows.direction(id),
    method: rows.methodOf(id),
    name: rows.nameOf(id),
    preview: clip(previewOf(log, id), PREVIEW_CHARS),
    state: rows.state(id),
    httpStatus: rows.httpStatus.get(id) || undefined,
    errorCode: rows.errorCode.get(id) || undefined,
    size: rows.size.get(id),
    durationMs: rows.durationMs(id),
    parent: rows.parentOf(id) || undefined,
    rules: findings.length > 0 ? findings.map(({ rule }) => rule) : undefined,
    level: findings[0]?.level,
  };
}

export function detailOf(log: Log, id: number): RowDetail {
  const { rows } = log.index;
  const row = rowAt(log, id);
  const payloadAt = (number: number) => {
    const record = trafficAt(log, number);
    return record && shownPayload(record);
  };
  const sentence = row.kind === 'event' ? sentenceAt(log, rows.message.get(id)) : undefined;
  const gathered = gatheredResponses(log, id);
  const lost = row.state === 'failed' ? 'The recording ends before any answer.' : undefined;
  return {
    row,
    message:
      sentence === undefined ? payloadAt(rows.message.get(id)) : { format: 'text', bytes: 0, ...shown(sentence) },
    response: gathered
      ? { format: 'json', bytes: Buffer.byteLength(gathered.text), ...shownJson(gathered.text) }
      : payloadAt(rows.response.get(id)),
    requestHead: headIn(log, id, 'requestHead'),
    responseHead: headIn(log, id, 'responseHead'),
    failure: sentenceAt(log, rows.failure.get(id)) ?? lost,
    eventCount: rows.eventCount.get(id),
  };
}

/** The numbers of the records that the row's HTTP response streamed. */
function* streamRecords({ index: { rows, records }, recording }: Log, row: number): Generator<number> {
  let left = rows.eventCount.get(row);
  for (let number = rows.responseHead.get(row); left > 0 && number <= recording.count; number++) {
    if (records.streamRow.get(number) !== row) continue;
    left--;
    yield number;
  }
}

const readableWire = (record: Traffic): string => wireText({ ...record, text: readableText(record) });

export function rawOf(log: Log, row: number): RowRaw {
  const { rows, records } = log.index;
  const response = rows.response.get(row);
  const parts = function* () {
    yield* [rows.requestHead.get(row), rows.message.get(row), rows.responseHead.get(row)];
    yield* streamRecords(log, row);
    if (records.streamRow.get(response) !== row) yield response;
  };
  const texts = { out: '', in: '' };
  for (const number of parts()) {
    const record = trafficAt(log, number);
    if (record) texts[record.direction] += readableWire(record).slice(0, limits.shownChars + 1);
    if (texts.in.length > limits.shownChars) break;
  }
  const side = (text: string): ShownText | undefined => (text ? shown(text) : undefined);
  return { sent: side(texts.out), received: side(texts.in) };
}

export function streamEventsOf(log: Log, row: number, start: number, count: number): StreamEvent[] {
  const events: StreamEvent[] = [];
  let position = 0;
  for (const number of streamRecords(log, row)) {
    if (events.length >= count) break;
    const record = position++ >= start ? trafficAt(log, number) : undefined;
    if (record)
      events.push({
        time: record.time,
        raw: clip(readableWire(record), 2000),
        rowId: log.index.records.row.get(number),
      });
  }
  return events;
}

export function timingOf(log: Log, row: number): ExchangeTiming | undefined {
  const [request, response] = [partOf(log, row, 'requestHead'), partOf(log, row, 'responseHead')];
  return request && response && { ...response.timing, firstByteMs: response.time - request.time };
}

/** The values that the filter can offer. */
export function vocabularyOf({ index }: Log): Record<'method' | 'name' | 'server' | 'rule', string[]> {
  const { rows } = index;
  const wordsIn = (column: typeof rows.method) => {
    const numbers = new Set<number>();
    for (let row = rows.count, last = 0; row > 0 && numbers.size < MAX_VOCABULARY; row--) {
      const number = column.get(row);
      if (number !== last && number !== 0) numbers.add((last = number));
    }
    return Array.from(numbers, (number) => rows.words.at(number)).sort();
  };
  return {
    method: wordsIn(rows.method),
    name: wordsIn(rows.name),
    rule: index.findings.groups().map(({ rule }) => rule),
    server: [...new Set(index.conversations.map(({ label }) => label))],
  };
}

/** JSON stays JSON, digit for digit. Anything else is a string. */
function payloadJson(log: Log, number: number): string | undefined {
  const record = trafficAt(log, number);
  if (!record) return undefined;
  if (record.form === 'bytes') return quote(readableText(record));
  return record.form === 'json' ? compactJson(record.text) : bodyText(contentOf(record));
}

/** A row with its payloads and heads, on one line. */
export function rowJson(log: Log, { serverId: _serverId, preview: _preview, time, note, ...row }: Row): string {
  const { rows } = log.index;
  const { id } = row;
  const message = rows.message.get(id);
  const fields = JSON.stringify({
    ...row,
    time: new Date(time).toISOString(),
    note,
    failure: sentenceAt(log, rows.failure.get(id)),
    requestHead: headIn(log, id, 'requestHead'),
    responseHead: headIn(log, id, 'responseHead'),
    message: row.kind === 'event' ? sentenceAt(log, message) : undefined,
  });
  const payloads = objectText({
    message: payloadJson(log, message),
    response: payloadJson(log, rows.response.get(id)),
  });
  return payloads === '{}' ? fields : `${fields.slice(0, -1)},${payloads.slice(1)}`;
}
