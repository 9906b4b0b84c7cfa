import type { CallResult, JsonChild, Outcome } from '#shared/api/calls';
import { clip } from '#shared/format';
import { compactJson } from '#shared/json/layout';
import { childSpans, spanAt, textAt, type JsonPath } from '#shared/json/spans';
import { typeOfText } from '#shared/json/tree';
import { asNumber, asString, dig } from '#shared/json/value';
import type { Row, ShownText } from '#shared/log/rows';
import { kindOf, messagesIn } from '#shared/wire/message';
import { refusalHint, type Refusal } from '#shared/wire/refusals';
import { failureFromText } from '../../system/failure';
import { Call } from '../call';
import { indexedWord } from '../index/tables';
import type { Log } from '../log';
import { headIn, messageOf, partOf, responseOf, sentenceAt, shown, shownJson } from '../payloads';
import { checkInTime } from '../schema-check';
import { schemaText, type Catalog, type Listed } from './catalog';
import { batchBlocks, contentBlocks } from './content';
import { rowAt } from './rows';

const MAX_RUNS = 100;
const MAX_CALL_LOGS = 50;
const CHILD_CHARS = 300;

export function answerText(call: Call): ShownText {
  const response = call.response();
  const place = response?.value === undefined ? undefined : call.placeIn(response.value);
  const text = response && place && 'path' in place ? textAt(response.text, ...place.path) : undefined;
  return text === undefined ? shown(response?.text ?? '') : shownJson(text);
}

export function logsOfCall(call: Call): Row[] {
  const logs: Row[] = [];
  for (const row of call.events()) {
    if (call.log.index.rows.methodOf(row) === 'notifications/message') logs.push(rowAt(call.log, row));
    if (logs.length === MAX_CALL_LOGS) break;
  }
  return logs.reverse();
}

function toolOf(log: Log, catalog: Catalog, call: Row): Listed | undefined {
  const tools = catalog.of(call.serverId, 'tools', log.index.rows.connection.get(call.id));
  // The index keeps only the start of a long name.
  return tools.get(call.name) ?? tools.get(asString(dig(messageOf(log, call.id)?.value, 'params', 'name')) ?? '');
}

function httpOf(log: Log, { id, httpStatus }: Row, body: string): Refusal['http'] {
  const sent = headIn(log, id, 'requestHead')?.headers ?? [];
  const received = headIn(log, id, 'responseHead')?.headers ?? [];
  const url = partOf(log, id, 'requestHead')?.url ?? '';
  return httpStatus === undefined ? undefined : { status: httpStatus, url, sent, received, body };
}

async function outcomeOf(log: Log, catalog: Catalog, call: Row, answer: Row): Promise<Outcome> {
  const { rows } = log.index;
  const response = responseOf(log, answer.id);
  const ending = log.read(rows.failure.get(answer.id));
  const unusable = ending?.type === 'unanswered' && ending.flaw !== undefined;
  const gaveUp = unusable || answer.state === 'cancelled' || answer.state === 'timeout';
  if (!gaveUp && Array.isArray(response?.value) && messagesIn(response.value).length > 0)
    return { type: 'result', isError: false, ...batchBlocks(response.text) };
  if (gaveUp || !response || kindOf(response.value) !== 'response') {
    if (answer.state === 'pending') return { type: 'pending' };
    if (answer.kind !== 'request' && (answer.state === 'none' || answer.state === 'ok')) return { type: 'sent' };
    const { httpStatus = 0 } = answer;
    const status = !gaveUp && (response || httpStatus >= 300) ? answer.httpStatus : undefined;
    const unexplained = httpStatus
      ? `The server answered HTTP ${httpStatus}, with no JSON-RPC response.`
      : 'No answer is recorded.';
    const failure = failureFromText(sentenceAt(log, rows.failure.get(answer.id)) ?? unexplained);
    return { type: 'no-answer', instead: unusable ? 'unusable' : status, failure };
  }
  const place = new Call(log, call.id).placeIn(response.value);
  if (place.type === 'unfinished')
    return {
      type: 'no-answer',
      failure: {
        message: 'The call has not reached a final answer.',
        hint: 'The server wants input, or runs it as a task.',
      },
    };
  if (place.type === 'ended')
    return { type: 'no-answer', failure: { message: `The task ended as ${place.status}.`, hint: place.statusMessage } };
  const { path, value } = place;
  if (place.type === 'error') {
    const data = textAt(response.text, ...path, 'data');
    const message =
      asString(dig(value, 'message')) ??
      (value === undefined ? 'The response has neither a result nor an error.' : 'The error has no message.');
    return {
      type: 'protocol-error',
      hint: refusalHint({
        error: value,
        request: messageOf(log, answer.id),
        http: httpOf(log, answer, response.text),
      }),
      code: asNumber(dig(value, 'code')),
      message: clip(message, 10_000),
      data: data === undefined ? undefined : shownJson(data),
    };
  }
  const isError = dig(value, 'isError') === true;
  const structured = dig(value, 'structuredContent');
  const tool = call.method === 'tools/call' && !isError ? toolOf(log, catalog, call) : undefined;
  const outputSchema = dig(tool?.value, 'outputSchema');
  return {
    type: 'result',
    isError,
    ...contentBlocks(response.text, value, path),
    structuredPath: structured === undefined ? undefined : [...path, 'structuredContent'],
    validation:
      outputSchema === undefined || outputSchema === null
        ? undefined
        : await checkInTime(outputSchema, structured, response.text.length, () => ({
            schema: tool && schemaText(tool, 'outputSchema'),
            value: textAt(response.text, ...path, 'structuredContent'),
          })),
  };
}

export async function resultOfCall(log: Log, catalog: Catalog, rowId: number): Promise<CallResult> {
  const call = rowAt(log, rowId);
  const answer = rowAt(log, new Call(log, rowId).answerRow);
  return { rowId, answer, outcome: await outcomeOf(log, catalog, call, answer) };
}

/** Each is the call's first row, with the state of its final answer. */
export function runsOf(log: Log, serverId: string, method: string, name: string): Row[] {
  const { index } = log;
  const { rows } = index;
  const [methodWord, nameWord] = [method, name].map((word) => rows.words.find(indexedWord(word)));
  const connections = new Set(index.connectionsTo(serverId).map(({ number }) => number));
  const runs: Row[] = [];
  for (let row = rows.count; nameWord !== undefined && row > 0 && runs.length < MAX_RUNS; row--) {
    if (rows.name.get(row) !== nameWord || rows.method.get(row) !== methodWord || rows.root(row) !== row) continue;
    if (!connections.has(rows.connection.get(row)) || rows.state(row) === 'none') continue;
    runs.push({ ...rowAt(log, row), state: new Call(log, row).state });
  }
  return runs;
}

export function childrenIn(
  text: string,
  from: JsonPath | number,
  start: number,
  count: number,
): { children: JsonChild[]; more: boolean } {
  const offset = typeof from === 'number' ? from : spanAt(text, from)?.start;
  const children: JsonChild[] = [];
  let position = 0;
  for (const child of offset === undefined ? [] : childSpans(text, offset)) {
    if (position++ < start) continue;
    if (children.length === count) return { children, more: true };
    const type = typeOfText(text, child.start);
    const part = text.slice(child.start, Math.min(child.end, child.start + CHILD_CHARS * 4));
    children.push({
      key: child.key,
      type,
      offset: child.start,
      text: clip(type === 'object' || type === 'array' ? compactJson(part) : part, CHILD_CHARS),
    });
  }
  return { children, more: false };
}
