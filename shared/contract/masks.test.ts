import { expect, test } from 'vitest';
import { finish } from '../work';
import { comparing } from './compare';
import { contractOf } from './file';

const changes = (...tools) =>
  finish(comparing(...tools.map((tool) => contractOf([JSON.stringify(tool)], 'test')))).map(({ sentence }) => sentence);
const MASK = '{{secret:SECRETS_REGION}}';

const tool = (region, { more = [], maxLength = 9 } = {}) => ({
  name: `list_${region}`,
  description: `Lists what is in ${region}.`,
  inputSchema: {
    properties: {
      region: { enum: [region, 'eu', ...more], default: region },
      [region]: { anyOf: [{ type: 'string', maxLength, description: region }, { const: `${region}-b` }] },
    },
    required: [region],
  },
  _meta: { region },
});

test.each([
  [MASK, 'us-east-1'],
  ['us-east-1', MASK],
  [MASK, '{{secret:token}}'],
])('%s and %s are the same in any place, and a change beside them is reported', (before, after) => {
  expect(changes(tool(before), tool(after))).toEqual([]);
  expect(changes(tool(before, { more: ['ap'] }), tool(after))).toEqual([expect.stringMatching(/"region".*"ap"/)]);
  expect(changes(tool(before), tool(after, { maxLength: 3 }))).toEqual([
    expect.stringMatching(/\{\{secret:.*maxLength changed from 9 to 3/),
  ]);
});

test('a masked number is no change', () => {
  const limited = (maximum) => ({ name: 'a', inputSchema: { maximum } });
  expect(changes(limited('{{secret:SECRET_LIMIT}}'), limited(12345678))).toEqual([]);
});
