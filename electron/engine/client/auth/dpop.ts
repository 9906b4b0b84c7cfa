import { createHash, generateKeyPairSync, subtle, type JsonWebKey } from 'node:crypto';
import { DpopSession } from '@modelcontextprotocol/client';

const CURVE = { name: 'ECDSA', namedCurve: 'P-256' };

export const newDpopKey = (): JsonWebKey =>
  generateKeyPairSync('ec', { namedCurve: CURVE.namedCurve }).privateKey.export({ format: 'jwk' });

/** The SDK's own keys cannot be stored, and a token is of no use after a restart without its key. */
export async function dpopSession(key: JsonWebKey): Promise<DpopSession> {
  // RFC 7638 hashes these members in this order.
  const publicJwk = { crv: key.crv, kty: key.kty, x: key.x, y: key.y };
  return DpopSession.create({
    keyPair: {
      alg: 'ES256',
      publicJwk,
      thumbprint: createHash('sha256').update(JSON.stringify(publicJwk)).digest('base64url'),
      privateKey: await subtle.importKey('jwk', key, CURVE, false, ['sign']),
      publicKey: await subtle.importKey('jwk', publicJwk, CURVE, true, ['verify']),
    },
  });
}
