import type { ActiveCall, CallsApi } from '#shared/api/calls';
import { compactJson } from '#shared/json/layout';
import { syntaxProblem } from '#shared/json/syntax';
import { asNumber, asString, tryParse, type JsonObject } from '#shared/json/value';
import { runCall } from '../protocol/call';
import { checkInTime } from '../schema-check';
import { responseOf } from '../views/payloads';
import { childrenIn, resultOfCall, runsOf } from '../views/results';
import type { Workspace } from '../workspace/workspace';

export const callsApi = (workspace: Workspace): CallsApi => ({
  async call({ callId, serverId, method, params }) {
    const { recording, catalog, vault } = workspace;
    const problem = syntaxProblem(params);
    if (problem) throw new Error(`The arguments are not valid JSON: ${problem}.`);
    const { connection } = workspace.server(serverId);
    const filled = vault.fillJson(compactJson(params));
    const state: ActiveCall = { callId, serverId };
    const cancel = new AbortController();
    const onProgress = ({ progress, total, message }: JsonObject) => {
      const words = asString(message);
      state.progress = {
        progress: asNumber(progress) ?? 0,
        total: asNumber(total),
        message: words && vault.mask(words),
      };
    };
    workspace.calls.set(callId, { state, cancel });
    try {
      const { row, reply } = await runCall(connection, method, filled, { signal: cancel.signal, onProgress });
      if (row === 0)
        throw new Error(
          reply.type === 'unanswered' ? connection.masked(reply.failure).message : 'The call could not be recorded.',
        );
      const result = await resultOfCall(recording, catalog, row);
      return reply.type === 'unanswered'
        ? { ...result, outcome: { type: 'no-answer', failure: connection.masked(reply.failure) } }
        : result;
    } finally {
      workspace.calls.delete(callId);
      workspace.onChange();
    }
  },
  cancel: (callId) => workspace.calls.get(callId)?.cancel.abort(),
  result: (rowId) => resultOfCall(workspace.recording, workspace.catalog, rowId),
  runs: (serverId, method, name) => runsOf(workspace.recording, serverId, method, name),
  jsonChildren: (rowId, from, start, count) =>
    childrenIn(responseOf(workspace.recording, rowId)?.text ?? '', from, start, count),
  async validate(schema, value) {
    const parsed = tryParse(value);
    if (parsed === undefined) return { state: 'unchecked', reason: 'The value is not valid JSON.' };
    return checkInTime(tryParse(schema), parsed, schema.length + value.length);
  },
});
