// The calls that a generated program repeats, by the session that they were made in.
import { clip } from '#shared/format';
import { asObject } from '#shared/json/value';
import { subjectOf } from '#shared/wire/message';
import { Call } from '../../model/call';
import type { Conversation } from '../../model/index/conversation';
import type { Log } from '../../model/log';
import { messageOf } from '../../model/payloads';

/** A program opens its own connection, and cannot wait on a stream that never ends. */
const NOT_REPEATED = ['initialize', 'server/discover', 'subscriptions/listen', 'batch'];

export interface CallGroup {
  conversation: Conversation;
  calls: Call[];
}

/** The first row of each call that one of `chosen` is part of, apart from redirects, refused probes and `except`. */
export function callRows(log: Log, chosen: number[], except = NOT_REPEATED): number[] {
  const { rows } = log.index;
  return Call.among(log, chosen)
    .filter(({ row, method }) => rows.kind(row) === 'request' && rows.state(row) !== 'none' && !except.includes(method))
    .map(({ row }) => row);
}

export function groupCalls(log: Log, selected: number[]): CallGroup[] {
  const groups = new Map<number, CallGroup>();
  for (const call of Call.among(log, selected)) {
    const { conversation } = call;
    if (!conversation) continue;
    const key = conversation.sessionKey;
    const group = groups.get(key) ?? { conversation, calls: [] };
    groups.set(key, group);
    group.calls.push(call);
  }
  return [...groups.values()];
}

/** Safe in a comment of any language. */
export function titleOf({ log, row, method }: Call): string {
  // From the message, since the index has a name as it was before it passed the gate.
  const title = `${method} ${subjectOf(asObject(messageOf(log, row)?.value))}`.trim();
  return clip(title.replace(/[^\p{L}\p{N} _./:,()-]/gu, '?'), 100);
}

/** Why no program can repeat the call, if that is so. */
export function obstacleTo(call: Call): string | undefined {
  const { rows } = call.log.index;
  if (call.rounds().some((row) => row !== call.row && rows.methodOf(row).startsWith('tasks/')))
    return 'it ran as a task';
  const { state } = call;
  if (state === 'input-required') return 'its question was not answered';
  return ['ok', 'error', 'tool-error'].includes(state) ? undefined : 'it got no answer';
}

/** Members of a result that describe the connection or the moment, and are not compared. */
export const UNCOMPARED = ['_meta', 'resultType', 'ttlMs', 'cacheScope', 'requestState', 'nextCursor'];
