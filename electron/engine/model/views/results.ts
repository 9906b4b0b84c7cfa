import type { CallResult, JsonChild, Outcome } from '#shared/api/calls';
import { clip } from '#shared/format';
import { compactJson, prettyJson } from '#shared/json/layout';
import { childSpans, spanAt, textAt, type JsonPath } from '#shared/json/spans';
import { typeOfText } from '#shared/json/tree';
import { asNumber, asString, dig } from '#shared/json/value';
import { limits } from '#shared/limits';
import type { Row, RowState, ShownText } from '#shared/log/rows';
import { answerIn, type AnswerPlace } from '#shared/wire/answer';
import { kindOf, messagesIn } from '#shared/wire/message';
import { refusalHint, type Refusal } from '#shared/wire/refusals';
import { failureFromText } from '../../system/failure';
import { indexedWord } from '../index/tables';
import type { Log } from '../log';
import { checkInTime } from '../schema-check';
import { schemaText, type Catalog, type Listed } from './catalog';
import { batchBlocks, contentBlocks } from './content';
import { headAt, trafficAt, messageOf, responseOf, sentenceAt, shown } from './payloads';
import { rowAt } from './rows';

const MAX_RUNS = 100;
const MAX_CALL_LOGS = 50;
const CHILD_CHARS = 300;

const answerRowOf = ({ index }: Log, row: number): number => index.rows.answer.get(row) || row;

/** A `tasks/get` that was sent on its own has its own result as its answer. */
function answerPlace(recording: Log, row: number, response: unknown): AnswerPlace {
  const answerRow = answerRowOf(recording, row);
  return answerIn(answerRow === row ? '' : recording.index.rows.methodOf(answerRow), response);
}

/** A poll that reports a failed or cancelled task is itself a success, so its state is not the call's. */
function finalState(recording: Log, row: number): RowState {
  const { rows } = recording.index;
  const answerRow = answerRowOf(recording, row);
  const state = rows.state(answerRow);
  if (state !== 'ok' || answerRow === row || !rows.methodOf(answerRow).startsWith('tasks/')) return state;
  const place = answerPlace(recording, row, responseOf(recording, answerRow)?.value);
  if (place.type === 'ended') return place.status === 'cancelled' ? 'cancelled' : 'failed';
  if (place.type === 'result') return dig(place.value, 'isError') === true ? 'tool-error' : 'ok';
  return place.type === 'error' ? 'error' : 'pending';
}

export function answerText(recording: Log, row: number): ShownText {
  const response = responseOf(recording, answerRowOf(recording, row));
  const place = response?.value === undefined ? undefined : answerPlace(recording, row, response.value);
  const text = response && place && 'path' in place ? textAt(response.text, ...place.path) : undefined;
  return shown(text === undefined ? (response?.text ?? '') : prettyJson(text, limits.shownChars + 1));
}

export function logsOfCall(recording: Log, row: number): Row[] {
  const { rows } = recording.index;
  const answerRow = answerRowOf(recording, row);
  const duration = rows.state(answerRow) === 'pending' ? Infinity : (rows.durationMs(answerRow) ?? 0);
  const end = rows.time.lowerBound(rows.time.get(answerRow) + duration + 0.001, row, rows.count + 1);
  const logs: Row[] = [];
  for (let id = end - 1; id > row && logs.length < MAX_CALL_LOGS; id--) {
    const belongs = rows.parent.get(id)
      ? rows.parent.get(id) === row
      : rows.connection.get(id) === rows.connection.get(row);
    if (belongs && rows.methodOf(id) === 'notifications/message') logs.push(rowAt(recording, id));
  }
  return logs.reverse();
}

function toolOf(recording: Log, catalog: Catalog, call: Row): Listed | undefined {
  const tools = catalog.of(call.serverId, 'tools', recording.index.rows.connection.get(call.id));
  // The index keeps only the start of a long name.
  return tools.get(call.name) ?? tools.get(asString(dig(messageOf(recording, call.id)?.value, 'params', 'name')) ?? '');
}

function httpOf(recording: Log, { id, httpStatus }: Row, body: string): Refusal['http'] {
  const { requestHead, responseHead } = recording.index.rows;
  const [sent = [], received = []] = [requestHead, responseHead].map(
    (heads) => headAt(recording, heads.get(id))?.headers,
  );
  const url = trafficAt(recording, requestHead.get(id))?.url ?? '';
  return httpStatus === undefined ? undefined : { status: httpStatus, url, sent, received, body };
}

async function outcomeOf(recording: Log, catalog: Catalog, call: Row, answer: Row): Promise<Outcome> {
  const { rows } = recording.index;
  const response = responseOf(recording, answer.id);
  const failure = sentenceAt(recording, rows.failure.get(answer.id));
  const ending = recording.read(rows.failure.get(answer.id));
  const unusable = ending?.type === 'unanswered' && ending.flaw !== undefined;
  const gaveUp = unusable || answer.state === 'cancelled' || answer.state === 'timeout';
  if (!gaveUp && Array.isArray(response?.value) && messagesIn(response.value).length > 0)
    return { type: 'result', isError: false, ...batchBlocks(response.text) };
  if (gaveUp || !response || kindOf(response.value) !== 'response') {
    if (answer.state === 'pending') return { type: 'pending' };
    if (answer.kind !== 'request' && (answer.state === 'none' || answer.state === 'ok')) return { type: 'sent' };
    return {
      type: 'no-answer',
      instead: unusable
        ? 'unusable'
        : !gaveUp && (response || (answer.httpStatus ?? 0) >= 300)
          ? answer.httpStatus
          : undefined,
      failure: failureFromText(
        failure ??
          (answer.httpStatus
            ? `The server answered HTTP ${answer.httpStatus}, with no JSON-RPC response.`
            : 'No answer is recorded.'),
      ),
    };
  }
  const place = answerPlace(recording, call.id, response.value);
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
        request: messageOf(recording, answer.id),
        http: httpOf(recording, answer, response.text),
      }),
      code: asNumber(dig(value, 'code')),
      message: clip(message, 10_000),
      data: data === undefined ? undefined : shown(prettyJson(data, limits.shownChars + 1)),
    };
  }
  const isError = dig(value, 'isError') === true;
  const structured = dig(value, 'structuredContent');
  const tool = call.method === 'tools/call' && !isError ? toolOf(recording, catalog, call) : undefined;
  const outputSchema = dig(tool?.value, 'outputSchema');
  return {
    type: 'result',
    isError,
    ...contentBlocks(response.text, value, path),
    structuredPath: structured === undefined ? undefined : [...path, 'structuredContent'],
    verdict:
      outputSchema === undefined || outputSchema === null
        ? undefined
        : await checkInTime(outputSchema, structured, response.text.length, () => ({
            schema: tool && schemaText(tool, 'outputSchema'),
            value: textAt(response.text, ...path, 'structuredContent'),
          })),
  };
}

export async function resultOfCall(recording: Log, catalog: Catalog, rowId: number): Promise<CallResult> {
  const call = rowAt(recording, rowId);
  const answer = rowAt(recording, answerRowOf(recording, rowId));
  return { rowId, answer, outcome: await outcomeOf(recording, catalog, call, answer) };
}

/** Each is the call's first row, with the state of its final answer. */
export function runsOf(recording: Log, serverId: string, method: string, name: string): Row[] {
  const { index } = recording;
  const { rows } = index;
  const [methodWord, nameWord] = [method, name].map((word) => rows.words.find(indexedWord(word)));
  const runs: Row[] = [];
  for (let row = rows.count; nameWord !== undefined && row > 0 && runs.length < MAX_RUNS; row--) {
    if (rows.name.get(row) !== nameWord || rows.method.get(row) !== methodWord || rows.parent.get(row)) continue;
    if (index.conversation(rows.connection.get(row))?.server.id !== serverId || rows.state(row) === 'none') continue;
    runs.push({ ...rowAt(recording, row), state: finalState(recording, row) });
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
