import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkValue } from './check';

const problems = (schema, value) => checkValue(schema, value).problems?.map((p) => `${p.pointer}: ${p.message}`);
const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
const shapes = {
  $defs: {
    circle: { ...object({ kind: { const: 'circle' }, radius: { type: 'number' } }), additionalProperties: false },
    box: object({ kind: { const: 'box' }, width: { minimum: 1 }, height: { type: 'number' } }),
  },
  items: { oneOf: [{ $ref: '#/$defs/circle' }, { $ref: '#/$defs/box' }] },
};

test.each([
  [object({ 'a/b~ é': {}, '': {} }), {}, ['/a~1b~0 é: Required.', '/: Required.']],
  [object({ 'a b%': { type: 'string', enum: ['x'] } }), { 'a b%': 1 }, ['/a b%: Must be a string, not 1.']],
  [{ additionalProperties: false }, { x: 1 }, ['/x: The schema does not allow this.']],
  [{ anyOf: [{ type: 'string', minLength: 3 }, { type: 'null' }] }, 'a', [': Must have at least 3 characters.']],
  [{ anyOf: [{ type: 'integer' }, { type: 'null' }] }, 'a', [': Must be an integer or null, not a string.']],
  [{ oneOf: [{ const: 'a' }, { const: 'b' }] }, 'c', [': Must be "a" or "b".']],
  [{ oneOf: [{ type: 'number' }, { minimum: 0 }] }, 1, [': Fits more than one variant, and must fit exactly one.']],
  [shapes, [{ kind: 'box', width: 0 }], ['/0/height: Required.', '/0/width: Must be at least 1.']],
  [
    shapes,
    [{ kind: 'egg' }, { kind: 'circle', radius: 1, x: 1 }],
    ['/0/kind: Must be "circle" or "box".', '/1/x: The schema does not allow this.'],
  ],
  [{ dependentRequired: { a: ['b'] } }, { a: 1 }, ['/b: Required when "a" is set.']],
  [{ propertyNames: { maxLength: 1 } }, { ab: 1 }, ['/ab: The name is not allowed. Must have at most 1 character.']],
  [{ contains: { type: 'string' } }, [1, 2], [': Must hold an item that fits the "contains" schema.']],
  [{ maximum: 2 ** 63 }, 1e19, [': Must be at most about 9.22e+18.']],
])('%j with %j', (schema, value, expected) => expect(problems(schema, value)).toEqual(expected));

test('the dialect decides whether the siblings of $ref count', () => {
  const schema = { definitions: { any: {} }, properties: { a: { $ref: '#/definitions/any', type: 'string' } } };
  expect(checkValue(schema, { a: 1 }).state).toBe('invalid');
  expect(checkValue({ ...schema, $schema: 'http://json-schema.org/draft-07/schema#' }, { a: 1 }).state).toBe('valid');
});

test.each([
  [{ $ref: '#' }, /leads to itself/],
  [{ $ref: 'https://example.com/a' }, /refers to "https:\/\/example.com\/a"/],
  [{ pattern: '(' }, /pattern that cannot be run/],
  [{ $schema: 'urn:other' }, /dialect urn:other/],
  [{ enum: 3 }, /malformed/],
  [null, /not an object/],
])('%j is unchecked', (schema, reason) =>
  expect(checkValue(schema, 'a')).toEqual({ state: 'unchecked', reason: expect.stringMatching(reason) }),
);

test.each(['draft-04', 'draft-07', 'draft/2019-09', 'draft/2020-12'])('a format decides nothing in %s', (dialect) => {
  const $schema = `http://json-schema.org/${dialect}/schema#`;
  const event = (kind) => object({ kind: { enum: [kind] }, at: { type: 'string', format: 'date-time' } });
  const schema = { $schema, oneOf: [event('paid'), event('shipped'), { type: 'null' }] };
  expect(problems(schema, { kind: 'shipped', at: '2026-11-05T14:00:00' })).toBeUndefined();
  expect(problems(schema, { kind: 'shipped', at: 3 })).toEqual(['/at: Must be a string, not 3.']);
});

describe('an integer beyond 2^53', () => {
  const exactly = (schema, value) => checkValue(JSON.parse(schema), JSON.parse(value), () => ({ schema, value }));

  test.each([
    ['{"multipleOf":3}', '9007199254740993', '9007199254740995'],
    ['{"multipleOf":2}', '18446744073709551614', '18446744073709551615'],
    ['{"exclusiveMaximum":9223372036854775808}', '9223372036854775807', '9223372036854775808'],
    ['{"minimum":-9223372036854775808}', '-9223372036854775808', '-9223372036854775809'],
    ['{"maximum":9007199254740991}', '9007199254740991', '9007199254740993'],
    ['{"uniqueItems":true}', '[9007199254740992,9007199254740993]', '[10000000000000000,1e16]'],
    ['{"const":"9007199254740993"}', '"9007199254740993"', '9007199254740993'],
    ['{"oneOf":[{"const":9007199254740992},{"const":9007199254740993}]}', '9007199254740993', '9007199254740994'],
    ['{"type":["integer","null"],"exclusiveMinimum":1e400}', '2e400', '1e400'],
  ])('%s takes %s and not %s', (schema, fitting, other) =>
    expect([exactly(schema, fitting).state, exactly(schema, other).state]).toEqual(['valid', 'invalid']),
  );

  test('is judged as BigInt judges it', () => {
    const near = fc.tuple(fc.constantFrom(2n ** 53n, -(2n ** 63n), 10n ** 30n), fc.bigInt(-6n, 6n));
    const large = near.map(([base, offset]) => base + offset);
    fc.assert(
      fc.property(large, large, fc.bigInt(1n, 4n), (value, bound, step) => {
        const { state } = exactly(`{"exclusiveMinimum":${bound},"multipleOf":${step}}`, String(value));
        expect(state).toBe(value > bound && value % step === 0n ? 'valid' : 'invalid');
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

test('a flood of mistakes gives a bounded list', () => {
  expect(problems({ items: { type: 'string' } }, Array(500).fill(1))).toHaveLength(100);
  expect(problems(object({ a: { items: { type: 'string' } } }), { a: Array(100_000).fill(1) })[0]).toMatch(/^\/a\/0:/);
});

test('any schema gives a validation, names a problem when invalid, and is left as it was', () => {
  const keyword = fc.constantFrom(...'type anyOf oneOf allOf not items properties required enum if then'.split(' '));
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(
      keyword,
      fc.oneof(
        { maxDepth: 3 },
        fc.boolean(),
        fc.constant('string'),
        tie('schema'),
        fc.array(tie('schema'), { maxLength: 2 }),
      ),
      { maxKeys: 3 },
    ),
  }));
  fc.assert(
    fc.property(schema, fc.jsonValue({ maxDepth: 2 }), (given, value) => {
      const names = Object.getOwnPropertyNames(given);
      expect(checkValue(given, value).problems).not.toEqual([]);
      expect(Object.getOwnPropertyNames(given)).toEqual(names);
    }),
    { seed: 1, numRuns: 500 },
  );
});
