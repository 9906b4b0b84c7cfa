import { expect, test } from 'vitest';
import type { SecretReport, ValueState } from '#shared/api/secrets';
import { inShownOrder, summarize } from './report';

const reportOf = (states: Record<string, ValueState>, unlisted = 0, sessionIds = 0): SecretReport => ({
  values: Object.entries(states).map(([id, state]) => ({ id, state, name: id, place: '$', count: 1 })),
  unlisted,
  sessionIds,
});

test('rows keep their places, also one that a choice pushed off a full list', () => {
  const shown = reportOf({ a: 'masked', b: 'doubtful', c: 'masked' }, 5);
  const { values, unlisted } = inShownOrder(shown, reportOf({ d: 'doubtful', c: 'plain', b: 'doubtful' }, 5));
  expect(values.map(({ id, state }) => `${id} ${state}`)).toEqual(['a masked', 'b doubtful', 'c plain', 'd doubtful']);
  expect(unlisted).toBe(4);
});

test('the summary names only what there is', () => {
  expect(summarize(reportOf({}))).toBe('Nothing masked, and nothing doubtful found');
  expect(summarize(reportOf({ a: 'masked', b: 'masked', c: 'doubtful' }))).toBe(
    '2 values masked, 1 doubtful value stays',
  );
  expect(summarize(reportOf({ a: 'plain' }, 1200, 1))).toBe(
    '1 marked as no secret, 1,200 more not listed, 1 session id masked',
  );
});
