// How the window and the terminal word a check.
import type { CheckReport, CheckResult } from '../api/check';

/** From the gravest. */
const STANDINGS = ['MUST', 'SHOULD', 'note', 'not checked', 'passed'] as const;
export type Standing = (typeof STANDINGS)[number];

export function standingOf({ outcome, level }: CheckResult): Standing {
  if (outcome === 'failed') return level === 'must' ? 'MUST' : 'SHOULD';
  return outcome === 'unchecked' ? 'not checked' : outcome;
}

export const gravestFirst = (results: CheckResult[]): CheckResult[] =>
  results.toSorted((a, b) => STANDINGS.indexOf(standingOf(a)) - STANDINGS.indexOf(standingOf(b)));

export const breaksMust = ({ results }: CheckReport): boolean =>
  results.some((result) => standingOf(result) === 'MUST');

export function summarizeCheck({ results }: CheckReport): string {
  return STANDINGS.flatMap((standing) => {
    const count = results.filter((result) => standingOf(result) === standing).length;
    if (count === 0) return standing === 'MUST' ? ['No MUST broken'] : [];
    if (standing === 'note') return [count === 1 ? '1 note' : `${count} notes`];
    return [`${count} ${standing}${standing === 'MUST' || standing === 'SHOULD' ? ' broken' : ''}`];
  }).join(', ');
}

/** The origin as a browser would send it. */
export function browserOrigin(text: string): string {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new Error(`"${text}" is not the origin of a page. It looks like https://app.example.com.`);
  return new URL(text).origin;
}
