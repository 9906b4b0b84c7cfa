// An independent validator judges what the comparison calls safe.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { checkValue } from '../schema/check';
import { finish } from '../work';
import { comparing } from './compare';

const some = (...values) => fc.constantFrom(...values);
const SCALARS = [null, true, false, 0, 1, 2, 3, 1.5, -1, '', 'a', 'b', 'ab', 'abc'];
const VALUES = [
  ...SCALARS,
  [],
  {},
  ...[null, 1, 1.5, 'a', 'ab', {}, [], [1], { a: 1 }].flatMap((x) => [
    [x],
    [x, x],
    [1, x],
    { a: x },
    { b: x },
    { a: 1, b: x },
    { z: x },
  ]),
];
const type = some('string', 'number', 'integer', 'boolean', 'null', 'object', 'array');
const count = some(0, 1, 2);

const { keyword, schema } = fc.letrec((tie) => {
  const inner = fc.oneof(
    { maxDepth: 2, depthIdentifier: 'schema' },
    fc.record({ type }),
    tie('schema'),
    tie('schema'),
    fc.boolean(),
  );
  const several = fc.array(inner, { minLength: 1, maxLength: 3 });
  const keywords = {
    type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
    enum: fc.uniqueArray(some(...SCALARS), { minLength: 1, maxLength: 4 }),
    const: some(...SCALARS),
    ...Object.fromEntries(
      'minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum minItems maxItems maxProperties'
        .split(' ')
        .map((name) => [name, count]),
    ),
    multipleOf: some(0.5, 1, 2),
    pattern: some('^a', 'b$'),
    uniqueItems: fc.boolean(),
    description: some('x', 'y'),
    required: fc.subarray(['a', 'b']),
    properties: fc.record({ a: inner, b: inner }, { requiredKeys: [] }),
    patternProperties: fc.record({ '^a': inner }),
    ...Object.fromEntries(
      ['additionalProperties', 'unevaluatedProperties', 'items', 'not'].map((name) => [name, inner]),
    ),
    ...Object.fromEntries(['prefixItems', 'anyOf', 'oneOf', 'allOf'].map((name) => [name, several])),
  };
  return {
    keyword: fc.oneof(...Object.entries(keywords).map(([name, value]) => fc.tuple(fc.constant(name), value))),
    schema: fc.array(tie('keyword'), { maxLength: 3 }).map(Object.fromEntries),
  };
});

function schemasIn(node) {
  if (typeof node !== 'object') return [];
  const {
    properties = {},
    prefixItems = [],
    anyOf = [],
    oneOf = [],
    allOf = [],
    items,
    not,
    additionalProperties,
  } = node;
  return [
    node,
    ...[
      ...Object.values(properties),
      ...prefixItems,
      ...anyOf,
      ...oneOf,
      ...allOf,
      items,
      not,
      additionalProperties,
    ].flatMap(schemasIn),
  ];
}

/** Sets one keyword somewhere, or removes one. */
function edited(original, place, [name, value], removes) {
  const copy = JSON.parse(JSON.stringify(original));
  const nodes = schemasIn(copy);
  const node = nodes[place % nodes.length];
  if (removes) delete node[Object.keys(node)[0]];
  else node[name] = value;
  return copy;
}

const accepts = (candidate, value) => checkValue(candidate, value).state === 'valid';
const contract = (side, candidate) => new Map([['t', JSON.stringify({ name: 't', [side]: candidate })]]);

it.each(['inputSchema', 'outputSchema'])('no safe change of an %s breaks the other side', (side) => {
  let judged = 0;
  fc.assert(
    fc.property(
      schema,
      fc.nat(),
      keyword,
      fc.boolean(),
      fc.boolean(),
      (original, place, change, removes, byReference) => {
        const [before, after] = [original, edited(original, place, change, removes)].map((root) =>
          byReference ? { $ref: '#/$defs/root', $defs: { root } } : root,
        );
        const changes = finish(comparing(contract(side, before), contract(side, after)));
        if (changes.some(({ severity }) => severity === 'breaking')) return;
        judged++;
        // The one documented assumption: nobody was sending a field under a name that is only now declared.
        const newNames = changes.flatMap(({ sentence }) => /(\w)" is new and optional\.$/.exec(sentence)?.[1] ?? []);
        const [given, taken] = side === 'inputSchema' ? [before, after] : [after, before];
        const broken = VALUES.filter((value) => accepts(given, value) && !accepts(taken, value));
        expect(
          broken.filter((value) => !newNames.some((name) => JSON.stringify(value).includes(`"${name}":`))),
        ).toEqual([]);
      },
    ),
    { seed: 5, numRuns: 600 },
  );
  expect(judged).toBeGreaterThan(200);
});
