// What the person has said is a secret and what is none, kept by server.
import * as z from 'zod/mini';
import { fingerprintOf, fingerprintSchema } from '../../recording/masking/fingerprint';
import type { Choices } from '../../recording/masking/table';
import { digest } from '../../system/files';
import { Collection } from './collection';

const collection = new Collection(
  'choices',
  z.object({ secret: z.array(fingerprintSchema), plain: z.array(z.string()) }),
);

export const choicesOf = (serverId: string): Choices => collection.read(serverId) ?? { secret: [], plain: [] };

/** A server that has not `had` the value is told only if it holds the opposite choice. */
export function keepChoice(
  serverId: string,
  { name, value, isSecret }: { name: string; value: string; isSecret: boolean },
  had: boolean,
): void {
  const chosen = digest(value);
  const earlier = choicesOf(serverId);
  const secret = earlier.secret.filter((other) => other.digest !== chosen);
  const plain = earlier.plain.filter((other) => other !== chosen);
  if (!had && secret.length + plain.length === earlier.secret.length + earlier.plain.length) return;
  if (isSecret) secret.push(fingerprintOf(name, value));
  else plain.push(chosen);
  collection.write(serverId, { secret, plain });
}

export const copyChoices = (fromId: string, toId: string): void => collection.write(toId, collection.read(fromId));

export const forgetChoices = (serverId: string): void => collection.write(serverId, undefined);
