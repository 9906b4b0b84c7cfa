// The calls that a generated program repeats, by the session that they were made in.
import { clip } from '#shared/format';
import { asObject } from '#shared/json/value';
import { subjectOf } from '#shared/wire/message';
import type { Conversation } from '../../model/index/conversation';
import type { Log } from '../../model/log';
import { messageOf } from '../../model/views/payloads';

/** A program opens its own connection, and cannot wait on a stream that never ends. */
const NOT_REPEATED = ['initialize', 'server/discover', 'subscriptions/listen', 'batch'];

export interface Call {
  row: number;
  /** Its later rounds, and what the server sent during it. */
  children: number[];
}

export interface CallGroup {
  conversation: Conversation;
  calls: Call[];
}

/** The first row of each call that one of `chosen` is part of, apart from redirects, refused probes and `except`. */
export function callRows({ index: { rows } }: Log, chosen: number[], except = NOT_REPEATED): number[] {
  return [...new Set(chosen.map((row) => rows.root(row)))]
    .filter(
      (row) => rows.kind(row) === 'request' && rows.direction(row) === 'out' && !except.includes(rows.methodOf(row)),
    )
    .filter((row) => rows.state(row) !== 'none')
    .sort((a, b) => a - b);
}

export function groupCalls({ index }: Log, selected: number[]): CallGroup[] {
  const { rows } = index;
  const calls = new Map(selected.map((row): [number, Call] => [row, { row, children: [] }]));
  for (let row = selected[0] ?? 1; row <= rows.count; row++) calls.get(rows.parent.get(row))?.children.push(row);
  const groups = new Map<number, CallGroup>();
  for (const call of calls.values()) {
    const conversation = index.conversation(rows.connection.get(call.row));
    if (!conversation) continue;
    // A resumed connection shares its opening with the one that it continues.
    const key = conversation.openingRow || -conversation.number;
    const group = groups.get(key) ?? { conversation, calls: [] };
    groups.set(key, group);
    group.calls.push(call);
  }
  return [...groups.values()];
}

/** Safe in a comment of any language. */
export function titleOf(recording: Log, { row }: Call): string {
  // From the message, since the index has a name as it was before it passed the gate.
  const title = `${recording.index.rows.methodOf(row)} ${subjectOf(asObject(messageOf(recording, row)?.value))}`.trim();
  return clip(title.replace(/[^\p{L}\p{N} _./:,()-]/gu, '?'), 100);
}

/** Why no program can repeat the call, if that is so. */
export function obstacleTo({ index: { rows } }: Log, { row, children }: Call): string | undefined {
  if (children.some((child) => rows.methodOf(child).startsWith('tasks/'))) return 'it ran as a task';
  const last = rows.answer.get(row) || row;
  if (rows.state(last) === 'input-required') return 'its question was not answered';
  const answered = ['ok', 'error', 'tool-error'].includes(rows.state(last));
  return answered ? undefined : 'it got no answer';
}

/** Members of a result that describe the connection or the moment, and are not compared. */
export const UNCOMPARED = ['_meta', 'resultType', 'ttlMs', 'cacheScope', 'requestState', 'nextCursor'];
