// A keychain entry is small on Windows, so the keychain holds a key, and the secrets are encrypted with it.
import * as z from 'zod/mini';
import type { SecretStorage } from '#shared/api/library';
import { errorMessage } from '#shared/format';
import { failed } from '../../system/failure';
import { nodeCrypto } from '../../system/node-crypto';
import { Collection } from './collection';

const CIPHER = 'aes-256-gcm';

/** Each sealed text names its key, so it does no harm if two copies of the app each make one at the same moment. */
export const sealedSchema = z.object({ keyId: z.string(), nonce: z.string(), tag: z.string(), data: z.string() });
type Sealed = z.output<typeof sealedSchema>;

const currentKey = new Collection('keychain', z.object({ keyId: z.string() }));
const keys = new Map<string, Buffer>();

/**
 * How D-Bus says that there is no session bus, or no Secret Service on it. A bus that denies access has the same error
 * code, so only the words tell them apart. Words that are not known here count as a refusal.
 */
const NO_SERVICE =
  /DBus error: .*(?:autolaunch|parse server address|Address does not contain|No such file|Connection refused|not provided by any|not activatable|ServiceUnknown)/;

class NoKeychainError extends Error {}

/** Connects to the keychain without reading it, so it asks the person nothing. */
async function entry(keyId: string) {
  const { AsyncEntry } = await import('@napi-rs/keyring').catch(() => {
    throw new NoKeychainError('its module, @napi-rs/keyring, does not load');
  });
  try {
    // Left to choose, Linux falls back to a kernel store that a reboot empties.
    return new AsyncEntry('Wirelens', keyId, { linux: { store: 'secret-service' } });
  } catch (error) {
    throw NO_SERVICE.test(errorMessage(error)) ? new NoKeychainError(errorMessage(error)) : error;
  }
}

/** A keychain may hide its entries while it is locked. Only one that has just taken a write is believed to lack a key. */
async function storedKey(keyId: string): Promise<string | null> {
  const wanted = await entry(keyId);
  const stored = await wanted.getPassword();
  if (stored) return stored;
  const probe = await entry('probe');
  await probe.setPassword('probe');
  await probe.deleteCredential();
  return wanted.getPassword();
}

async function keyOf(keyId: string): Promise<Buffer | undefined> {
  const stored = keys.has(keyId) ? undefined : await storedKey(keyId);
  if (stored) keys.set(keyId, Buffer.from(stored, 'base64'));
  return keys.get(keyId);
}

/** Where a secret goes now. A keychain that is locked is still the place for it. */
export async function secretStorage(): Promise<SecretStorage> {
  if (process.env.WIRELENS_SECRETS === 'file') return 'file';
  const current = currentKey.read('current');
  if (current && keys.has(current.keyId)) return 'keychain';
  return entry('probe').then(
    () => 'keychain',
    // A folder that has used a keychain is only out of its reach, as over SSH.
    (error: unknown) => (error instanceof NoKeychainError && !current ? 'file' : 'unreachable'),
  );
}

async function sealingKey(): Promise<{ keyId: string; key: Buffer }> {
  const current = currentKey.read('current');
  const known = current && (await keyOf(current.keyId));
  if (known) return { keyId: current.keyId, key: known };
  const made = { keyId: nodeCrypto().randomUUID(), key: nodeCrypto().randomBytes(32) };
  await (await entry(made.keyId)).setPassword(made.key.toString('base64'));
  currentKey.write('current', { keyId: made.keyId });
  return made;
}

const refused =
  (otherWay = '') =>
  (error: unknown): never => {
    // The remedy is in the message, which is all that a dialog shows.
    throw failed(
      `The system keychain could not be used (${errorMessage(error)}). Unlock it, or let Wirelens use it, and try again.${otherWay}`,
    );
  };

export async function seal(text: string): Promise<Sealed> {
  const { keyId, key } = await sealingKey().catch(
    refused(' With WIRELENS_SECRETS=file, new secrets are kept unencrypted instead.'),
  );
  const nonce = nodeCrypto().randomBytes(12);
  const cipher = nodeCrypto().createCipheriv(CIPHER, key, nonce);
  const data = Buffer.concat([cipher.update(text), cipher.final()]).toString('base64');
  return { keyId, nonce: nonce.toString('base64'), tag: cipher.getAuthTag().toString('base64'), data };
}

/** `undefined` if the key is gone from the keychain, as on another machine. */
export async function unseal({ keyId, nonce, tag, data }: Sealed): Promise<string | undefined> {
  const key = await keyOf(keyId).catch(refused());
  if (!key) return undefined;
  const decipher = nodeCrypto().createDecipheriv(CIPHER, key, Buffer.from(nonce, 'base64'));
  decipher.setAuthTag(Buffer.from(tag, 'base64'));
  return Buffer.concat([decipher.update(data, 'base64'), decipher.final()]).toString();
}
