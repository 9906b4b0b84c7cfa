import * as z from 'zod/mini';
import type { Found } from '#shared/secrets/found';
import { digest } from '../../system/files';
import { hashAt } from './text-index';

/** Enough to find a secret again after a restart, without storing it. */
export const fingerprintSchema = z.object({
  name: z.string(),
  length: z.number(),
  hash: z.number(),
  digest: z.string(),
});

export type Fingerprint = z.output<typeof fingerprintSchema>;

export const fingerprintOf = (name: string, value: string): Fingerprint => ({
  name,
  length: value.length,
  hash: hashAt(value, 0),
  digest: digest(value),
});

export function withFingerprints(earlier: Fingerprint[] = [], found: Found[]): Fingerprint[] {
  const all = [...earlier, ...found.map(({ name, value }) => fingerprintOf(name, value))];
  return [...new Map(all.map((one) => [one.digest, one])).values()];
}
