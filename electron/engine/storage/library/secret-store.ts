import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import type { Secrets } from '../../recording/masking/config';
import { oneAtATime } from '../../system/waiting';
import { Collection, type Key } from './collection';
import { seal, sealedSchema, secretStorage, unseal } from './keychain';

const collection = new Collection(
  'secrets',
  z.union([z.object({ sealed: sealedSchema }), z.object({ secrets: z.record(z.string(), z.string()) })]),
);

/** The keychain answers late, and a removal must not overtake the write before it. */
const inTurn = oneAtATime();

async function read(key: Key): Promise<Secrets> {
  const stored = collection.read(key);
  if (!stored) return {};
  return 'secrets' in stored ? stored.secrets : (JSON.parse((await unseal(stored.sealed)) ?? '{}') as Secrets);
}

export const loadSecrets = (key: Key): Promise<Secrets> => inTurn(() => read(key));

/** It needs no keychain. */
export const hasSecrets = (key: Key): boolean => collection.read(key) !== undefined;

/** Replaces what is stored under `key`. No secrets at all remove it. */
export const storeSecrets = (key: Key, secrets: Secrets): Promise<void> =>
  inTurn(async () => {
    if (Object.keys(secrets).length === 0) return collection.write(key, undefined);
    const unchanged = isDeepStrictEqual(await read(key), { ...secrets });
    if (unchanged && 'sealed' in (collection.read(key) ?? {})) return;
    // What was stored before there was a keychain is encrypted now, even if it has not changed.
    if ((await secretStorage()) !== 'file') collection.write(key, { sealed: await seal(JSON.stringify(secrets)) });
    else if (!unchanged) collection.write(key, { secrets });
  });

export { secretStorage };
