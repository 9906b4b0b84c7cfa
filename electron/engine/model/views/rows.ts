import { clip } from '#shared/format';
import { compactJson } from '#shared/json/layout';
import { textAt } from '#shared/json/spans';
import { limits } from '#shared/limits';
import type { Row, RowDetail, RowRaw, ShownText, StreamEvent } from '#shared/log/rows';
import type { Log } from '../log';
import { wireText, type Traffic } from '../../recording/records';
import {
  gatheredResponses,
  headAt,
  readableText,
  sentenceAt,
  shown,
  shownJson,
  shownPayload,
  trafficAt,
} from './payloads';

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

function previewOf(recording: Log, row: number): string {
  const { rows, records } = recording.index;
  const number = rows.message.get(row);
  const kind = rows.kind(row);
  if (number === 0) return '';
  if (kind === 'event') return sentenceAt(recording, number)?.split('\n')[0] ?? '';
  const record = records.length.get(number) > PREVIEW_BYTES ? undefined : trafficAt(recording, number);
  const text = record
    ? readableText(record)
    : recording.lineOf(number, PREVIEW_BYTES).slice(records.contentStart.get(number));
  const isMessage = kind === 'request' || kind === 'notification' || kind === 'response';
  try {
    return isMessage && text.trimStart().startsWith('{') ? messagePreview(text) : text.trimEnd();
  } catch {
    // The cut fell inside a key.
    return text;
  }
}

export function rowAt(recording: Log, id: number): Row {
  const { rows } = recording.index;
  if (!(id >= 1 && id <= rows.count)) throw new Error(`The log has no row ${id}.`);
  const conversation = recording.index.conversation(rows.connection.get(id));
  const findings = recording.findings.ofRow(id);
  return {
    id,
    time: rows.time.get(id),
    serverId: conversation?.server.id ?? '',
    server: conversation?.label ?? '',
    kind: rows.kind(id),
    direction: rows.direction(id),
    method: rows.methodOf(id),
    name: rows.nameOf(id),
    preview: clip(previewOf(recording, id), PREVIEW_CHARS),
    state: rows.state(id),
    httpStatus: rows.httpStatus.get(id) || undefined,
    errorCode: rows.errorCode.get(id) || undefined,
    size: rows.size.get(id),
    durationMs: rows.durationMs(id),
    parent: rows.parent.get(id) || undefined,
    rules: findings.length > 0 ? findings.map(({ rule }) => rule) : undefined,
    level: findings[0]?.level,
  };
}

export function detailOf(recording: Log, id: number): RowDetail {
  const { rows } = recording.index;
  const row = rowAt(recording, id);
  const payloadAt = (number: number) => {
    const record = trafficAt(recording, number);
    return record && shownPayload(record);
  };
  const sentence = row.kind === 'event' ? sentenceAt(recording, rows.message.get(id)) : undefined;
  const gathered = gatheredResponses(recording, id);
  const lost = row.state === 'failed' ? 'The recording ends before any answer.' : undefined;
  return {
    row,
    message:
      sentence === undefined ? payloadAt(rows.message.get(id)) : { format: 'text', bytes: 0, ...shown(sentence) },
    response: gathered ? shownJson(gathered.text) : payloadAt(rows.response.get(id)),
    requestHead: headAt(recording, rows.requestHead.get(id)),
    responseHead: headAt(recording, rows.responseHead.get(id)),
    failure: sentenceAt(recording, rows.failure.get(id)) ?? lost,
    eventCount: rows.eventCount.get(id),
  };
}

/** The numbers of the records that the row's HTTP response streamed. */
function* streamRecords({ index: { rows, records } }: Log, row: number): Generator<number> {
  let left = rows.eventCount.get(row);
  for (let number = rows.responseHead.get(row); left > 0 && number <= records.count; number++) {
    if (records.streamRow.get(number) !== row) continue;
    left--;
    yield number;
  }
}

const readableWire = (record: Traffic): string => wireText({ ...record, text: readableText(record) });

export function rawOf(recording: Log, row: number): RowRaw {
  const { rows, records } = recording.index;
  const response = rows.response.get(row);
  const parts = function* () {
    yield* [rows.requestHead.get(row), rows.message.get(row), rows.responseHead.get(row)];
    yield* streamRecords(recording, row);
    if (records.streamRow.get(response) !== row) yield response;
  };
  const texts = { out: '', in: '' };
  for (const number of parts()) {
    const record = trafficAt(recording, number);
    if (record) texts[record.direction] += readableWire(record).slice(0, limits.shownChars + 1);
    if (texts.in.length > limits.shownChars) break;
  }
  const side = (text: string): ShownText | undefined => (text ? shown(text) : undefined);
  return { sent: side(texts.out), received: side(texts.in) };
}

export function streamEventsOf(recording: Log, row: number, start: number, count: number): StreamEvent[] {
  const events: StreamEvent[] = [];
  let position = 0;
  for (const number of streamRecords(recording, row)) {
    if (events.length >= count) break;
    const record = position++ >= start ? trafficAt(recording, number) : undefined;
    if (record)
      events.push({
        time: record.time,
        raw: clip(readableWire(record), 2000),
        rowId: recording.index.records.row.get(number),
      });
  }
  return events;
}
