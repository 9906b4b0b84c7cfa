import type { SecretReport, ValueState } from '#shared/api/secrets';
import { formatCount, plural } from '#shared/format';

/** `next` in the order of `shown`, so that no row moves under the pointer. New values come last. */
export function inShownOrder(shown: SecretReport, next: SecretReport): SecretReport {
  const fresh = new Map(next.values.map((value) => [value.id, value]));
  const known = new Set(shown.values.map(({ id }) => id));
  const values = [
    ...shown.values.map((value) => fresh.get(value.id) ?? value),
    ...next.values.filter(({ id }) => !known.has(id)),
  ];
  // A choice can push a value off the end of a full list. It keeps its row, and is not counted twice.
  return { ...next, values, unlisted: Math.max(0, next.unlisted - (values.length - next.values.length)) };
}

export const withState = (report: SecretReport, id: string, state: ValueState): SecretReport => ({
  ...report,
  values: report.values.map((value) => (value.id === id ? { ...value, state } : value)),
});

export function summarize({ values, unlisted, sessionIds }: SecretReport): string {
  const count = (wanted: ValueState) => values.filter(({ state }) => state === wanted).length;
  const [masked, doubtful, plain] = [count('masked'), count('doubtful'), count('plain')];
  const parts = [
    masked && `${plural(masked, 'value')} masked`,
    doubtful && `${plural(doubtful, 'doubtful value')} ${doubtful === 1 ? 'stays' : 'stay'}`,
    plain && `${formatCount(plain)} marked as no secret`,
    unlisted && `${formatCount(unlisted)} more not listed`,
    sessionIds && `${plural(sessionIds, 'session id')} masked`,
  ];
  return parts.filter(Boolean).join(', ') || 'Nothing masked, and nothing doubtful found';
}
