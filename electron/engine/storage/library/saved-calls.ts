import * as z from 'zod/mini';
import type { SavedCall } from '#shared/api/library';
import { withValue } from '#shared/json/edit';
import { textAt } from '#shared/json/spans';
import { syntaxProblem } from '#shared/json/syntax';
import { mapStrings } from '#shared/secrets/json-values';
import { escapeJson, maskNamesIn } from '#shared/secrets/masks';
import type { Secrets } from '../../recording/masking/config';
import { fillKnownMasks, fillMasks, Vault } from '../../recording/masking/vault';
import { Collection } from './collection';
import { loadSecrets, storeSecrets } from './secret-store';

const text = z.string();
export const savedCalls = new Collection(
  'calls',
  z.object({
    id: text,
    name: text,
    serverId: text,
    method: text,
    params: text,
    created: z.number(),
    /** The masks that stand for its server's secrets, and change with them. */
    ofServer: z.optional(z.array(text)),
  }),
);

const secretsKey = (id: string): string => `call:${id}`;

/** A connected server's secrets. Those from variables are stored nowhere, and so not with a call either. */
export interface LiveSecrets {
  secrets: Secrets;
  fromVariables: Secrets;
}

const lookUp = (secrets: Secrets) => (name: string) => (Object.hasOwn(secrets, name) ? secrets[name] : undefined);

async function secretsOfCall(id: string, ofOwnServer: Secrets = {}): Promise<Secrets> {
  const names = savedCalls.read(id)?.ofServer ?? [];
  const current = Object.entries(ofOwnServer).filter(([name]) => names.includes(name));
  return { ...(await loadSecrets(secretsKey(id))), ...Object.fromEntries(current) };
}

/** The server's secrets are masked wherever they turn up in the params. */
export async function saveCall(
  call: SavedCall,
  server: LiveSecrets | undefined,
  revealed: Secrets = {},
): Promise<void> {
  const problem = syntaxProblem(call.params);
  if (problem) throw new Error(`The arguments are not valid JSON: ${problem}.`);
  const before = savedCalls.read(call.id);
  const { secrets = {}, fromVariables = {} } = server ?? {};
  const known = { ...(await secretsOfCall(call.id, secrets)), ...revealed };
  let params = fillKnownMasks(call.params, lookUp(known), true);
  const vault = new Vault();
  const unknown = maskNamesIn(params);
  vault.table.isTaken = (name) => unknown.includes(name);
  const masks = new Map<string, string>();
  for (const [name, value] of [fromVariables, secrets, known].flatMap((some) => Object.entries(some))) {
    masks.set(value, masks.get(value) ?? vault.keep(name, value));
  }
  // A plain word is not looked for, but an argument that is just that word is the secret.
  const args = textAt(params, 'arguments');
  const maskWhole = (value: string) => masks.get(value) ?? value;
  if (args) params = withValue(params, ['arguments'], mapStrings(args, maskWhole));
  params = vault.masked(params, { isJson: true, source: 'sent' });
  const own = maskNamesIn(params).flatMap((name) => {
    const value = vault.reveal(name);
    return value === undefined || Object.hasOwn(fromVariables, name) ? [] : [[name, value] as const];
  });
  await storeSecrets(secretsKey(call.id), Object.fromEntries(own));
  const isServers = (name: string, value: string) =>
    Object.hasOwn(secrets, name) ? secrets[name] === value : before?.ofServer?.includes(name);
  const ofServer = own.flatMap(([name, value]) => (isServers(name, value) ? [name] : []));
  savedCalls.write(call.id, { ...call, params, ofServer });
}

export async function paramsOfCall(id: string, serverId: string, server?: LiveSecrets): Promise<string> {
  const call = savedCalls.read(id);
  if (!call) throw new Error('That call is no longer saved.');
  const own = await secretsOfCall(id, serverId === call.serverId ? server?.secrets : {});
  return fillMasks(call.params, lookUp({ ...server?.fromVariables, ...own }), escapeJson);
}

export async function deleteCall(id: string): Promise<void> {
  savedCalls.write(id, undefined);
  await storeSecrets(secretsKey(id), {});
}
