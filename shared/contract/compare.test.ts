import { describe, expect, it } from 'vitest';
import { finish } from '../work';
import { comparing } from './compare';
import { contractOf, contractText, parseContract } from './file';

const text = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
const compareTools = (before, after) =>
  finish(comparing(...[before, after].map((tool) => contractOf([`{"name":"t",${text(tool).slice(1)}`], 'a test'))));
const compareSchemas = (side, before, after) =>
  compareTools(`{"${side}Schema":${text(before)}}`, `{"${side}Schema":${text(after)}}`);
const worst = (changes) => changes[0]?.severity ?? 'same';
const sentences = (changes) => changes.map(({ sentence }) => sentence);

const [string, integer, number, nothing] = ['string', 'integer', 'number', 'null'].map((type) => ({ type }));
const object = (properties, rest) => ({ type: 'object', properties, ...rest });
const closed = (properties, rest) => object(properties, { additionalProperties: false, ...rest });
const array = (rest) => ({ type: 'array', ...rest });
const tagged = (kind, properties) => object({ kind: { const: kind }, ...properties }, { required: ['kind'] });
const viaRef = (schema) => object({ a: { $ref: '#/$defs/A' } }, { $defs: { A: schema } });
const tree = (leaf) => object({ leaf, children: array({ items: { $ref: '#' } }) });

/** From the first schema to the second, fewer values are allowed. */
const NARROWER = {
  'a field becomes required': [object({ a: string }), object({ a: string }, { required: ['a'] })],
  'a new required field': [object({}), object({ a: string }, { required: ['a'] })],
  'minLength is raised': [
    { ...string, minLength: 1 },
    { ...string, minLength: 2 },
  ],
  'maxLength is added': [string, { ...string, maxLength: 9 }],
  'an enum loses a value': [{ enum: ['a', 'b'] }, { enum: ['a'] }],
  'an enum is added': [string, { ...string, enum: ['a'] }],
  'an enum becomes a const': [{ enum: [1, 2] }, { const: 1 }],
  'a titled enum loses a value': [
    { oneOf: [{ const: 'a', title: 'A' }, { const: 'b' }] },
    { oneOf: [{ const: 'a', title: 'A' }] },
  ],
  'an enum loses a large number': ['{"enum":[9007199254740992,9007199254740993]}', '{"enum":[9007199254740992]}'],
  'number becomes integer': [number, integer],
  'a type is given': [{}, string],
  'null leaves a list of types': [{ type: ['string', 'null'] }, string],
  'null leaves a union': [{ anyOf: [string, nothing] }, string],
  'a bound inside a nullable': [{ anyOf: [string, nothing] }, { type: ['string', 'null'], minLength: 1 }],
  'a pattern is added': [string, { ...string, pattern: '^a' }],
  'a format is added': [string, { ...string, format: 'email' }],
  'maximum falls by one past 2^53': ['{"maximum":9007199254740993}', '{"maximum":9007199254740992}'],
  'minimum rises in the 20th place': ['{"minimum":0.1}', '{"minimum":0.10000000000000000001}'],
  'a negative minimum rises': [{ minimum: -10 }, { minimum: -9.5 }],
  'a bound becomes exclusive': [
    { ...number, minimum: 0 },
    { ...number, exclusiveMinimum: 0 },
  ],
  'multipleOf is tripled': [{ multipleOf: 0.1 }, { multipleOf: 0.3 }],
  'minItems is added': [array(), array({ minItems: 1 })],
  'items become unique': [array({ uniqueItems: false }), array({ uniqueItems: true })],
  'items get a type': [array(), array({ items: string })],
  'a tuple item narrows': [array({ prefixItems: [string, number] }), array({ prefixItems: [string, integer] })],
  'a draft 7 tuple is closed': [array({ items: [string] }), array({ items: [string], additionalItems: false })],
  'an object is closed': [object({ a: string }), closed({ a: string })],
  'the values of a map narrow': [
    object({}, { additionalProperties: number }),
    object({}, { additionalProperties: integer }),
  ],
  'a key of a map gets its own type': [
    object({}, { additionalProperties: true }),
    object({ a: string }, { additionalProperties: true }),
  ],
  'maxProperties is added': [object({}), object({}, { maxProperties: 1 })],
  'allOf gains a part': [{ allOf: [string] }, { allOf: [string, { maxLength: 3 }] }],
  'a tagged union loses a form': [
    { oneOf: [tagged('a'), tagged('b'), tagged('c')] },
    { oneOf: [tagged('c'), tagged('a')] },
  ],
  'a form of a union narrows': [
    { oneOf: [tagged('a', { n: number }), tagged('b')] },
    { oneOf: [tagged('b'), tagged('a', { n: integer })] },
  ],
  'anyOf becomes an overlapping oneOf': [{ anyOf: [number, integer] }, { oneOf: [number, integer] }],
  'a definition narrows': [viaRef(number), viaRef(integer)],
  'a recursive schema narrows': [tree(number), tree(integer)],
  'a "not" is added': [string, { ...string, not: { const: 'a' } }],
};

/** Each breaks both sides, or cannot be decided. */
const BREAKING = {
  'a type changes': [string, integer],
  'an enum swaps a value': [{ enum: ['a', 'b'] }, { enum: ['a', 'c'] }],
  'a pattern changes': [{ pattern: '^a' }, { pattern: '^b' }],
  'a format changes': [{ format: 'date' }, { format: 'uri' }],
  'multipleOf changes': [{ multipleOf: 2 }, { multipleOf: 3 }],
  'a field is renamed': [object({ a: string }), object({ b: string })],
  'a condition changes': ['{"if":{"const":1},"then":{"minimum":1}}', '{"if":{"const":1},"then":{"minimum":2}}'],
  'what a "not" refers to changes': [string, number].map((A) => ({ not: { $ref: '#/$defs/A' }, $defs: { A } })),
  'an anchored definition changes': [string, number].map((A) => ({ $ref: '#a', $defs: { A: { ...A, $anchor: 'a' } } })),
  'a remote reference changes': [{ $ref: 'https://example.com/a' }, { $ref: 'https://example.com/b' }],
  'patternProperties change': [string, number].map((schema) => ({ patternProperties: { '^x': schema } })),
  'a dialect with other tuples': [
    array({ prefixItems: [string] }),
    array({ prefixItems: [string], $schema: 'http://json-schema.org/draft-07/schema#' }),
  ],
  'a bound is no longer a number': [{ minLength: 1 }, { minLength: '3' }],
  'a reference leads only to itself': [string, { $ref: '#' }],
};

const COSMETIC = {
  'a description changes': [{ description: 'a' }, { description: 'b' }],
  'a description beside a "not" changes': ['a', 'b'].map((description) => ({ not: { ...string, description } })),
  'required is reordered': [{ required: ['a', 'b'] }, { required: ['b', 'a'] }],
  'an enum is reordered': [{ enum: ['a', 'b'] }, { enum: ['b', 'a'] }],
  'an enum becomes a union of consts': [{ enum: ['a', 'b'] }, { anyOf: [{ const: 'b' }, { const: 'a' }] }],
  'a reference is inlined': [viaRef(string), object({ a: string })],
  'nullable is spelled otherwise': [{ anyOf: [string, nothing] }, { type: ['null', 'string'] }],
  'allOf is merged': [{ allOf: [object({ a: string }), object({ b: number })] }, object({ a: string, b: number })],
  'an integer bound is spelled otherwise': [
    { ...integer, exclusiveMinimum: 0 },
    { ...integer, minimum: 1 },
  ],
  'a tuple changes its spelling': [array({ items: [string] }), array({ prefixItems: [string] })],
  'a vendor keyword is added': [string, { ...string, 'x-order': 1 }],
};

const TABLE = [
  ...Object.entries(NARROWER).flatMap(([name, [wide, narrow]]) => [
    [name, wide, narrow, 'breaking', 'compatible'],
    // Undoing a new field removes one.
    [`undone: ${name}`, narrow, wide, /^a (new|key)/.test(name) ? 'breaking' : 'compatible', 'breaking'],
  ]),
  ...Object.entries(BREAKING).map(([name, pair]) => [name, ...pair, 'breaking', 'breaking']),
  ...Object.entries(COSMETIC).map(([name, pair]) => [name, ...pair, 'cosmetic', 'cosmetic']),
  ['a new optional field', object({}), object({ a: string }), 'compatible', 'compatible'],
  ['a new optional field in a closed object', closed({}), closed({ a: string }), 'compatible', 'breaking'],
  ['a default changes', { default: 1 }, { default: 2 }, 'compatible', 'compatible'],
  [
    'keys and digits are spelled otherwise',
    '{"minimum":1.50,"title":"\\u0061"}',
    '{"title":"a","minimum":15e-1}',
    'same',
    'same',
  ],
];

describe('a schema change', () => {
  it.each(TABLE)('%s', (_name, before, after, input, output) => {
    expect(['input', 'output'].map((side) => worst(compareSchemas(side, before, after)))).toEqual([input, output]);
  });

  it('is one plain sentence', () => {
    const before = object({
      title: { ...string, minLength: 1 },
      tags: array({ items: { enum: ['a', 'b'] } }),
      'a b': string,
      old: string,
    });
    const after = object({
      title: { ...string, minLength: 3 },
      tags: array({ items: { enum: ['a'] } }),
      'a b': integer,
      due: string,
    });
    expect(sentences(compareSchemas('input', before, after))).toEqual([
      'Input "title" has its minLength changed from 1 to 3.',
      'Input "tags[]" can no longer be "b".',
      'Input "a b" has its type changed from string to integer.',
      'Input "old" was removed.',
      'Input "due" is new and optional.',
    ]);
  });

  it('is followed through references that fan out 2^40 times', () => {
    const fan = (leaf) => {
      const link = (level) => ({ $ref: `#/$defs/${level}` });
      const levels = Array.from({ length: 40 }, (_, level) => [
        level,
        object({ a: link(level + 1), b: link(level + 1) }),
      ]);
      return { ...link(0), $defs: { ...Object.fromEntries(levels), 40: leaf } };
    };
    expect(worst(compareSchemas('input', fan(integer), fan(number)))).toBe('compatible');
    expect(worst(compareSchemas('input', fan(number), fan(integer)))).toBe('breaking');
  });

  it('is found in a union of 1,000 branches', () => {
    const union = (length, branch) => ({ oneOf: Array.from({ length }, (_, index) => branch(index)) });
    const titled = (index) => ({ const: index, title: 'A' });
    expect(sentences(compareSchemas('input', union(1000, titled), union(1001, titled)))).toEqual([
      'The input can now also be 1000.',
    ]);
    expect(
      sentences(
        compareSchemas(
          'input',
          union(1001, (index) => tagged(index)),
          union(1000, (index) => tagged(index + 1)),
        ),
      ),
    ).toEqual(['The input has lost the form in which kind is 0.']);
  });

  it('is breaking where unions multiply past the bound', () => {
    const product = (title) => ({
      title,
      allOf: Array.from({ length: 40 }, () => ({ anyOf: [{ minimum: 1 }, { maximum: 2 }] })),
    });
    expect(compareSchemas('input', product('a'), product('b'))).toMatchObject([
      { severity: 'breaking', sentence: expect.stringContaining('cannot be decided') },
    ]);
  });
});

const mirrored = (header) => ({ inputSchema: object({ a: { ...string, 'x-mcp-header': header } }) });

it.each([
  [{ description: 'a' }, { description: 'b' }, 'cosmetic'],
  [{ annotations: { readOnlyHint: true } }, { annotations: {} }, 'breaking'],
  [{ annotations: {} }, { annotations: { destructiveHint: false } }, 'compatible'],
  [{ annotations: {} }, { annotations: { destructiveHint: true } }, 'cosmetic'],
  [{ execution: {} }, { execution: { taskSupport: 'required' } }, 'breaking'],
  [{ execution: {} }, { execution: { taskSupport: 'optional' } }, 'compatible'],
  [{ title: 'a' }, { title: 'a', outputSchema: object({}) }, 'compatible'],
  [{ title: 'a', outputSchema: object({}) }, { title: 'a' }, 'breaking'],
  [{ _meta: { a: 1 } }, { _meta: { a: 2 } }, 'breaking'],
  [mirrored(undefined), mirrored('A'), 'breaking'],
  [mirrored('A'), mirrored(undefined), 'compatible'],
])('a tool going from %j to %j is %s', (before, after, severity) => {
  expect(compareTools(before, after).map((change) => change.severity)).toEqual([severity]);
});

describe('a contract file', () => {
  const tools = '[{"name":"b","n":1.10},{"name":"a","n":9007199254740993}]';

  it.each([tools, `{"tools":${tools}}`, `{"jsonrpc":"2.0","id":1,"result":{"tools":${tools}}}`])('reads %s', (file) => {
    expect(contractText(parseContract(file, 'f'))).toBe(
      '[\n  {\n    "name": "a",\n    "n": 9007199254740993\n  },\n  {\n    "name": "b",\n    "n": 1.10\n  }\n]\n',
    );
  });

  it.each([
    ['[\r\n  {"name" "a"}]', 'line 2, column 11'],
    ['{"exchanges":[]}', 'is not a contract'],
    ['[{"name":"a"},5]', 'Tool 2 of f has no "name"'],
    ['[{"name":"a"},{"name":"a"}]', 'Two tools'],
    ['{"tools":[],"nextCursor":"2"}', 'only one page'],
  ])('refuses %j', (file, problem) => expect(() => parseContract(file, 'f')).toThrow(problem));
});
