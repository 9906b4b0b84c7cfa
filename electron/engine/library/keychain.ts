// A keychain entry is small on Windows, so the keychain holds a key, and the secrets are encrypted with it.
import * as z from 'zod/mini';
import { errorMessage } from '#shared/format';
import { FailureError } from '../failure';
import { nodeCrypto } from '../node-crypto';
import { Shelf } from './shelf';

const CIPHER = 'aes-256-gcm';

/** Each sealed text names its key, so it does no harm if two copies of the app each make one at the same moment. */
export const sealedSchema = z.object({ keyId: z.string(), nonce: z.string(), tag: z.string(), data: z.string() });
type Sealed = z.output<typeof sealedSchema>;

const currentKey = new Shelf('keychain', z.object({ keyId: z.string() }));
const keys = new Map<string, Buffer>();

async function entry(keyId: string) {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // Left to choose, Linux falls back to a kernel store that a reboot empties.
  return new AsyncEntry('Wirelens', keyId, { linux: { store: 'secret-service' } });
}

async function keyOf(keyId: string): Promise<Buffer | undefined> {
  const stored = keys.has(keyId) ? undefined : await (await entry(keyId)).getPassword();
  if (stored) keys.set(keyId, Buffer.from(stored, 'base64'));
  return keys.get(keyId);
}

export async function hasKeychain(): Promise<boolean> {
  if (process.env.WIRELENS_SECRETS === 'file') return false;
  return keyOf(currentKey.read('current')?.keyId ?? 'none').then(
    () => true,
    () => false,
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

function refused(error: unknown): never {
  throw new FailureError({
    message: `The system keychain could not be used: ${errorMessage(error)}`,
    hint: 'Unlock it, or let Wirelens use it, and try again.',
  });
}

export async function seal(text: string): Promise<Sealed> {
  const { keyId, key } = await sealingKey().catch(refused);
  const nonce = nodeCrypto().randomBytes(12);
  const cipher = nodeCrypto().createCipheriv(CIPHER, key, nonce);
  const data = Buffer.concat([cipher.update(text), cipher.final()]).toString('base64');
  return { keyId, nonce: nonce.toString('base64'), tag: cipher.getAuthTag().toString('base64'), data };
}

/** `undefined` if the key is gone from the keychain, as on another machine. */
export async function unseal({ keyId, nonce, tag, data }: Sealed): Promise<string | undefined> {
  const key = await keyOf(keyId).catch(refused);
  if (!key) return undefined;
  const decipher = nodeCrypto().createDecipheriv(CIPHER, key, Buffer.from(nonce, 'base64'));
  decipher.setAuthTag(Buffer.from(tag, 'base64'));
  return Buffer.concat([decipher.update(data, 'base64'), decipher.final()]).toString();
}
