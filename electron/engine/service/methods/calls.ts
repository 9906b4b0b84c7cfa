import type { CallResult, CallsApi } from '#shared/api/calls';
import { compactJson } from '#shared/json/layout';
import { syntaxProblem } from '#shared/json/syntax';
import { dig, tryParse } from '#shared/json/value';
import type { Validation } from '#shared/schema/validation';

import type { CallEnd } from '../../client/run-call';
import { responseTextOf } from '../../model/payloads';
import { checkInTime } from '../../model/schema-check';
import { definitionText, schemaText } from '../../model/views/catalog';
import { childrenIn, resultOfCall, runsOf } from '../../model/views/results';
import { maskedFailure } from '../../system/failure';
import type { Session } from '../session/session';

async function validationOf(
  value: string,
  schema: unknown,
  schemaChars: number,
  text?: () => string | undefined,
): Promise<Validation> {
  const parsed = tryParse(value);
  if (parsed === undefined) return { state: 'unchecked', reason: 'The value is not valid JSON.' };
  return checkInTime(schema, parsed, schemaChars + value.length, () => ({ schema: text?.(), value }));
}

/** The recording's result, with the live failure, which says more than its record. */
export async function shownResult(
  { log, catalog, vault }: Session,
  { row, reply }: Pick<CallEnd, 'row' | 'reply'>,
): Promise<CallResult> {
  const failure = reply.type === 'unanswered' ? maskedFailure(reply.failure, vault.mask) : undefined;
  if (row === 0) throw new Error(failure?.message ?? 'The call could not be recorded.');
  const result = await resultOfCall(log, catalog, row);
  const instead = result.outcome.type === 'no-answer' ? result.outcome.instead : undefined;
  return failure ? { ...result, outcome: { type: 'no-answer', failure, instead } } : result;
}

export const callsApi = (session: Session): CallsApi => ({
  async call({ callId, serverId, method, params }) {
    const problem = syntaxProblem(params);
    if (problem) throw new Error(`The arguments are not valid JSON: ${problem}.`);
    return shownResult(session, await session.call({ callId, serverId, method, params: compactJson(params) }));
  },
  result: (rowId) => resultOfCall(session.log, session.catalog, rowId),
  runs: (serverId, method, name) => runsOf(session.log, serverId, method, name),
  jsonChildren: (rowId, from, start, count) => childrenIn(responseTextOf(session.log, rowId), from, start, count),
  validate: (schema, value) => validationOf(value, tryParse(schema), schema.length, () => schema),
  validateArguments(serverId, tool, value) {
    const listed = session.catalog.of(serverId, 'tools').get(tool);
    const schema = dig(listed?.value, 'inputSchema');
    if (!listed || schema === undefined) return validationOf(value, { type: 'object' }, 0);
    listed.chars ??= definitionText('tools', listed)?.length ?? 0;
    return validationOf(value, schema, listed.chars, () => schemaText(listed, 'inputSchema'));
  },
});
