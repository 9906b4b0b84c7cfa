import { clip, formatCount } from '../format';

export const SEVERITIES = ['breaking', 'compatible', 'cosmetic'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Change {
  tool: string;
  severity: Severity;
  sentence: string;
}

/**
 * What a difference does to the values that a schema allows. `shifts` both narrows and widens them, or may do so.
 * `extends` is a difference in meaning that neither side can trip over.
 */
export type Effect = 'narrows' | 'widens' | 'shifts' | 'extends' | 'cosmetic';

export interface SchemaDifference {
  /** Such as `tags[].name`, and empty for the whole value. */
  path: string;
  effect: Effect;
  /** What completes a sentence about the value at `path`. */
  predicate: string;
}

export type Note = (effect: Effect, predicate: string) => void;

export const effectOf = (narrows: boolean, widens: boolean): Effect =>
  narrows ? (widens ? 'shifts' : 'narrows') : widens ? 'widens' : 'cosmetic';

export const UNDECIDED = 'and the effect of that cannot be decided';

const MAX_LISTED = 5;

export function listed(texts: string[], conjunction = 'and'): string {
  const shown = texts.slice(0, MAX_LISTED).map((text) => clip(text, 80));
  if (texts.length > MAX_LISTED) shown.push(`${formatCount(texts.length - MAX_LISTED)} more`);
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}` : shown.join('');
}

export function transition(name: string, before: string | undefined, after: string | undefined): string {
  if (before === undefined) return `now has ${name} ${clip(after ?? '', 80)}`;
  if (after === undefined) return `no longer has ${name} ${clip(before, 80)}`;
  return `has its ${name} changed from ${clip(before, 80)} to ${clip(after, 80)}`;
}

/** For values too long to quote, such as descriptions. */
export const revised = (name: string, before: unknown, after: unknown): string =>
  `${before === undefined ? 'has gained' : after === undefined ? 'has lost' : 'has changed'} its ${name}`;

export const missingFrom = <Key>(others: { has(key: Key): boolean }, keys: Iterable<Key>): Key[] =>
  [...keys].filter((key) => !others.has(key));
