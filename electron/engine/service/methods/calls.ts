import type { CallsApi, Validation } from '#shared/api/calls';
import { compactJson } from '#shared/json/layout';
import { syntaxProblem } from '#shared/json/syntax';
import { dig, tryParse } from '#shared/json/value';

import { checkInTime } from '../../model/schema-check';
import { definitionText, schemaText } from '../../model/views/catalog';
import { responseTextOf } from '../../model/views/payloads';
import { childrenIn, resultOfCall, runsOf } from '../../model/views/results';
import type { Workspace } from '../session/session';

async function verdictOn(
  value: string,
  schema: unknown,
  schemaChars: number,
  text?: () => string | undefined,
): Promise<Validation> {
  const parsed = tryParse(value);
  if (parsed === undefined) return { state: 'unchecked', reason: 'The value is not valid JSON.' };
  return checkInTime(schema, parsed, schemaChars + value.length, () => ({ schema: text?.(), value }));
}

export const callsApi = (workspace: Workspace): CallsApi => ({
  async call({ callId, serverId, method, params }) {
    const problem = syntaxProblem(params);
    if (problem) throw new Error(`The arguments are not valid JSON: ${problem}.`);
    return workspace.call({ callId, serverId, method, params: compactJson(params) });
  },
  cancel: (callId) => workspace.calls.cancel(callId),
  result: (rowId) => resultOfCall(workspace.recording, workspace.catalog, rowId),
  runs: (serverId, method, name) => runsOf(workspace.recording, serverId, method, name),
  jsonChildren: (rowId, from, start, count) =>
    childrenIn(responseTextOf(workspace.recording, rowId), from, start, count),
  validate: (schema, value) => verdictOn(value, tryParse(schema), schema.length, () => schema),
  validateArguments(serverId, tool, value) {
    const listed = workspace.catalog.of(serverId, 'tools').get(tool);
    const schema = dig(listed?.value, 'inputSchema');
    if (!listed || schema === undefined) return verdictOn(value, { type: 'object' }, 0);
    listed.chars ??= definitionText('tools', listed)?.length ?? 0;
    return verdictOn(value, schema, listed.chars, () => schemaText(listed, 'inputSchema'));
  },
});
