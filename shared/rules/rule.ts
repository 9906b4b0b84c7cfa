import type { REVISIONS } from '../wire/revisions';

type Revision = (typeof REVISIONS)[number];

/** From the gravest. A note breaks no rule of the specification. */
export const LEVELS = ['must', 'should', 'note'] as const;
export type Level = (typeof LEVELS)[number];

export const LEVEL_NAMES: Record<Level, string> = { must: 'MUST', should: 'SHOULD', note: 'Note' };

export interface Rule {
  id: string;
  /** The fault in a few words, with no full stop. */
  title: string;
  /** For a probe, what it verifies, with no full stop. */
  expectation?: string;
  level: Level;
  /** The level that revisions before `before` give it, and the page that says so, if those differ. */
  earlier?: { before: Revision; level: Level; page?: string };
  /** The first and last revision that have the rule. Without them it holds in all. */
  from?: Revision;
  until?: Revision;
  /** Why it matters. */
  why: string;
  /** How to fix it. */
  fix: string;
  /** The page of the specification, as in `2026-07-28/server/tools`. */
  page: string;
}

export interface Finding {
  /** The rule's id. */
  rule: string;
  level: Level;
  /** The row of the log that shows it. */
  row: number;
  /** What happened, in a sentence or two, with secrets masked. */
  message: string;
}

/** The findings of one rule. */
export interface FindingGroup {
  rule: string;
  /** The gravest level among them. */
  level: Level;
  count: number;
  first: Finding;
}

export function specificationUrl({ page, earlier }: Rule, revision?: string): string {
  const older = earlier && revision && revision < earlier.before ? earlier.page : undefined;
  return `https://modelcontextprotocol.io/specification/${older ?? page}`;
}

/** `undefined` where the rule does not apply. While the revision is unknown, only what all revisions share applies. */
export function levelIn({ level, earlier, from, until }: Rule, revision: string | undefined): Level | undefined {
  if (revision === undefined) return from || until ? undefined : (earlier?.level ?? level);
  if ((from && revision < from) || (until && revision > until)) return undefined;
  return earlier && revision < earlier.before ? earlier.level : level;
}

export const graver = (a: Level, b: Level): Level => (LEVELS.indexOf(a) <= LEVELS.indexOf(b) ? a : b);

export const byLevel = (a: { level: Level }, b: { level: Level }): number =>
  LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level);
