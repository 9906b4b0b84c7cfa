import * as z from 'zod/mini';
import type { SavedCall } from '#shared/api/library';
import { syntaxProblem } from '#shared/json/syntax';
import { escapeJson, maskNamesIn } from '#shared/secrets/masks';
import { hideInJson } from '#shared/secrets/places';
import type { Secrets } from '../secrets/config';
import { fillMasks, Vault } from '../secrets/vault';
import { loadSecrets, storeSecrets } from './secret-store';
import { Shelf } from './shelf';

const text = z.string();
export const callShelf = new Shelf(
  'calls',
  z.object({ id: text, name: text, serverId: text, method: text, params: text, created: z.number() }),
);

const secretsKey = (id: string): string => `call:${id}`;

/** `serverSecrets` are masked wherever they turn up in the params. */
export async function saveCall(call: SavedCall, serverSecrets: Secrets, revealed: Secrets = {}): Promise<void> {
  const problem = syntaxProblem(call.params);
  if (problem) throw new Error(`The arguments are not valid JSON: ${problem}.`);
  callShelf.read(call.id);
  const vault = new Vault();
  for (const name of maskNamesIn(call.params)) vault.reserve(name);
  for (const [name, value] of Object.entries(serverSecrets)) vault.keep(name, value);
  const params = vault.maskJson(hideInJson(call.params, vault.keep));
  const known = new Map(Object.entries({ ...(await loadSecrets(secretsKey(call.id))), ...revealed }));
  const secrets = maskNamesIn(params).flatMap((name) => {
    const value = vault.reveal(name) ?? known.get(name);
    return value === undefined ? [] : [[name, value] as const];
  });
  await storeSecrets(secretsKey(call.id), Object.fromEntries(secrets));
  callShelf.write(call.id, { ...call, params });
}

export async function paramsOfCall(id: string): Promise<string> {
  const call = callShelf.read(id);
  if (!call) throw new Error('That call is no longer saved.');
  const secrets = new Map(Object.entries(await loadSecrets(secretsKey(id))));
  return fillMasks(call.params, (name) => secrets.get(name), escapeJson);
}

export async function deleteCall(id: string): Promise<void> {
  callShelf.write(id, undefined);
  await storeSecrets(secretsKey(id), {});
}
