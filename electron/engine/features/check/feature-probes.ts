import { matchTemplate } from '#shared/entries/uri-template';
import { asArray, asString, asStrings, dig } from '#shared/json/value';
import { LISTS, type ListKind } from '#shared/wire/lists';
import { ERROR_CODE } from '#shared/wire/revisions';
import {
  codeOf,
  everyPart,
  expectError,
  got,
  judge,
  requireMessage,
  served,
  Unclear,
  probeResult,
  type ProbeAnswer,
} from './expect';
import { inventedName, inventedUri, type Probe } from './probe';

const LEGACY_RESOURCE_NOT_FOUND = -32002;

/** Throws if the server never got as far as looking for what was asked for. */
function requireLookup(what: string, answer: ProbeAnswer): void {
  requireMessage(what, answer);
  const code = codeOf(answer);
  if (
    code === ERROR_CODE.methodNotFound ||
    code === ERROR_CODE.missingCapability ||
    dig(answer.result, 'resultType') === 'input_required'
  )
    throw new Unclear(`${got(what, answer)} That does not say whether it exists.`, answer.row);
}

export const declaredLists: Probe = async (client) => {
  // A refusal is right here. If tools are served all the same, the passive rules say so.
  if (!client.capabilities.tools) await client.ask(LISTS.tools.method);
  return everyPart(
    client.declaredLists.map((kind) => async () => {
      const { method } = LISTS[kind];
      const answer = await client.ask(method);
      requireMessage(method, answer);
      if (codeOf(answer) === ERROR_CODE.missingCapability) return probeResult('unchecked', method, answer);
      if (!served(answer) && !client.modern) return probeResult('note', method, answer);
      return judge(served(answer), method, answer, `a list, since the server declares ${kind}`);
    }),
  );
};

export const toolOrder: Probe = async (client) => {
  if (!client.capabilities.tools) return undefined;
  const first = asStrings((await client.listed('tools')).keys);
  const { keys, row } = await client.listed('tools');
  const second = asStrings(keys);
  if (first.toSorted().join('\n') !== second.toSorted().join('\n'))
    throw new Unclear('The tools themselves changed between two listings.', row);
  const same = first.every((name, index) => name === second[index]);
  return {
    outcome: same ? 'passed' : 'failed',
    detail: `Two listings gave the tools in ${same ? 'the same' : 'a different'} order.`,
    row,
  };
};

export const unknownTool: Probe = async (client) => {
  if (!client.capabilities.tools) return undefined;
  const what = 'Calling a tool that does not exist';
  const answer = await client.ask('tools/call', { params: { name: inventedName(), arguments: {} } });
  requireMessage(what, answer);
  return judge(!served(answer), what, answer, 'a JSON-RPC error');
};

export const missingResource: Probe = async (client) => {
  if (!client.capabilities.resources) return undefined;
  const what = 'Reading a resource that does not exist';
  const uri = inventedUri();
  // Many servers have no templates, and refuse to list them.
  const { keys, row } = await client.listed('templates').catch(() => ({ keys: [], row: undefined }));
  if (asStrings(keys).some((template) => matchTemplate(template, uri) !== undefined))
    throw new Unclear('A template matches any URI, so none is sure to be missing.', row);
  const answer = await client.ask('resources/read', { params: { uri } });
  requireLookup(what, answer);
  if (asArray(dig(answer.result, 'contents')).length > 0)
    throw new Unclear('The server has contents for an invented URI, so none is sure to be missing.', answer.row);
  // The official SDKs now send the newer code in every revision, and give a server no choice.
  if (!client.modern && codeOf(answer) === ERROR_CODE.invalidParams) {
    const detail = `${got(what, answer)} That is the code of the 2026 revision; this one asks for ${LEGACY_RESOURCE_NOT_FOUND}.`;
    return { outcome: 'note', detail, row: answer.row };
  }
  return expectError(what, answer, client.modern ? ERROR_CODE.invalidParams : LEGACY_RESOURCE_NOT_FOUND);
};

export const unknownPrompt: Probe = async (client) => {
  if (!client.capabilities.prompts) return undefined;
  const what = 'Getting a prompt that does not exist';
  const answer = await client.ask('prompts/get', { params: { name: inventedName() } });
  requireLookup(what, answer);
  return expectError(what, answer, ERROR_CODE.invalidParams);
};

/** A list with one page has issued no cursor that could go stale, so it may ignore them. */
export const invalidCursor: Probe = (client) => {
  const kinds: ListKind[] = [...client.declaredLists, ...(client.capabilities.resources ? ['templates' as const] : [])];
  return everyPart(
    kinds.map((kind) => async () => {
      const { method } = LISTS[kind];
      if (!asString(dig((await client.ask(method)).result, 'nextCursor'))) return undefined;
      const answer = await client.ask(method, { params: { cursor: inventedName() } });
      return expectError(`${method} with an invented cursor`, answer, ERROR_CODE.invalidParams);
    }),
  );
};
