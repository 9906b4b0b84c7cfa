// What a change of a server's settings amounts to.
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '#shared/json/value';
import { serverConfigSchema, type ServerConfig } from '#shared/servers/config';

/** A form leaves an empty object, or an undefined member, where a file has nothing. */
function plain(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plain);
  if (!isObject(value)) return value;
  const members = Object.entries(value).flatMap(([key, member]) => {
    const kept = plain(member);
    return kept === undefined || kept === null ? [] : [[key, kept] as const];
  });
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}

export const isSame = (one: unknown, other: unknown): boolean => isDeepStrictEqual(plain(one), plain(other));

/** What is settled when a connection opens. The name and the other options can change under an open one. */
const opening = ({ target, variables, workspaceFolder, options }: ServerConfig) => [
  [target, variables, workspaceFolder],
  [options.protocol, options.clientName, options.capabilities.toSorted()],
];

export const connectsAlike = (one: ServerConfig, other: ServerConfig): boolean => isSame(opening(one), opening(other));

function merge(before: unknown, after: unknown, now: unknown): unknown {
  if (isSame(before, after)) return now;
  if (isSame(before, now) || isSame(after, now)) return after;
  if (!isObject(before) || !isObject(after) || !isObject(now) || before.kind !== after.kind || before.kind !== now.kind)
    throw new Error('What you edited was also changed elsewhere, so nothing is saved. Open the settings again.');
  const keys = Object.keys({ ...before, ...after, ...now });
  return Object.fromEntries(keys.map((key) => [key, merge(before[key], after[key], now[key])]));
}

/** The settings as they are `now`, with only what the person changed between `before` and `after`. */
export const withEdit = (now: ServerConfig, before: ServerConfig, after: ServerConfig): ServerConfig =>
  serverConfigSchema.parse(merge(before, after, now));
