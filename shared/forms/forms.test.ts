import { format as formats } from '@cfworker/json-schema';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compactJson, prettyJson } from '../json/layout';
import { printTree } from '../json/tree';
import { checkValue } from '../schema/check';
import { completionSchema } from './completion-schema';
import { identity, listDraft, numberDraft, objectDraft, readDraft, stringDraft, stringOf } from './draft';
import { exampleValue } from './example';
import { rootField } from './fields';
import { fieldHint } from './hints';
import { initialValue } from './initial';
import { patternSample } from './samples';
import { present, switchVariant, variantFor } from './presentation';
import { rowsOf, withRowAdded, withRowEdited } from './rows';

const json = JSON.stringify;
const fieldOf = (schema) => rootField(json(schema));
const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
const names = (schema, value) =>
  rowsOf(fieldOf(schema).shape, readDraft(value)).map((row) => row.name + (row.required ? '*' : ''));

const name = fc.constantFrom('a', 'b', 'kind', '', '__proto__', 'constructor', 'a.b', 'a/b~', '0', '$ref');
const { schema: anySchema } = fc.letrec((tie) => {
  const some = fc.array(tie('schema'), { minLength: 1, maxLength: 3 });
  const properties = fc.array(fc.tuple(name, tie('schema')), { maxLength: 4 }).map(Object.fromEntries);
  return {
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        ...['string', 'number', 'integer', 'boolean', 'object', ['string', 'integer', 'null']].map((type) => ({
          type,
        })),
        ...[true, false, { $ref: '#' }, { enum: ['a', 1, '1', null] }, { const: 'a' }, { items: { enum: ['a', 'b'] } }],
      ),
      { weight: 4, arbitrary: fc.record({ properties, required: fc.uniqueArray(name, { maxLength: 2 }) }) },
      fc.record({ additionalProperties: tie('schema') }),
      fc.record({ items: tie('schema') }),
      fc.record({ prefixItems: some }),
      fc.record({ anyOf: some }),
      fc.record({ allOf: some }),
      fc.record({ properties, if: tie('schema'), then: tie('schema') }),
    ),
  };
});
const { text: anyText } = fc.letrec((tie) => ({
  text: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      'null',
      'true',
      '1',
      '1.10',
      '-0',
      '1E400',
      '9007199254740993',
      ...['', 'a', 'b', '1', ' 1', 'a\r\nb', 'a\nb', '\ud800'].map((s) => json(s)),
    ),
    fc.array(tie('text'), { maxLength: 3 }).map((items) => `[${items.join()}]`),
    {
      weight: 3,
      arbitrary: fc
        .array(fc.tuple(name, tie('text')), { maxLength: 5 })
        .map((members) => `{${members.map(([key, text]) => `${json(key)}:${String(text)}`).join()}}`),
    },
  ),
}));

/** Rebuilds a value from nothing but what its controls display, as a person retyping the form would. */
function retype(field, value, depth, seen) {
  const { shape } = present(field, value, depth);
  seen.add(shape.kind);
  if (shape.kind === 'json') return readDraft(printTree(value));
  if (value.type === 'null') return value;
  switch (shape.kind) {
    case 'text':
      return stringDraft(stringOf(value).replace(/\r\n?/g, '\n'));
    case 'number':
      return numberDraft((stringOf(value) ?? value.text).replace(/[\r\n]/g, '').trim());
    case 'boolean':
      return readDraft(String(value.text === 'true'));
    case 'choice':
      return shape.options.find(({ id }) => id === identity(value))?.value ?? stringDraft(stringOf(value));
    case 'union':
      return objectDraft([]);
    default: {
      const rows = rowsOf(shape, value)
        .filter((row) => row.value)
        .sort((a, b) => a.at - b.at);
      const members = rows.map((row) => [row.name, retype(row.field(), row.value, depth + 1, seen)]);
      return shape.kind === 'object' ? objectDraft(members) : listDraft(members.map(([, item]) => item));
    }
  }
}

describe('form to JSON to form', () => {
  test('the controls show all of any value under any schema', () => {
    const seen = new Set();
    fc.assert(
      fc.property(anySchema, anyText, (schema, text) => {
        const field = fieldOf(schema);
        const fromForm = printTree(retype(field, readDraft(text), 0, seen));
        expect(fromForm).toBe(text);
        expect(printTree(retype(field, readDraft(prettyJson(fromForm)), 0, seen))).toBe(text);
      }),
      { seed: 3, numRuns: 4000 },
    );
    expect(seen).toEqual(new Set(['boolean', 'choice', 'json', 'list', 'number', 'object', 'text', 'union']));
  });

  test('setting one row changes that row and no other', () => {
    fc.assert(
      fc.property(anySchema, anyText, fc.nat(), (schema, text, pick) => {
        const value = readDraft(text);
        const { shape } = present(fieldOf(schema), value, 0);
        fc.pre(shape.kind === 'object' && value.type === 'object');
        const rows = rowsOf(shape, value);
        fc.pre(rows.length > 0);
        const row = rows[pick % rows.length];
        const edited = withRowEdited(shape, value, row, { set: stringDraft('new') });
        const { members } = readDraft(compactJson(prettyJson(printTree(edited))));
        expect(members.filter(([, member]) => stringOf(member) === 'new').map(([key]) => key)).toEqual([row.name]);
        expect(members.filter(([, member]) => stringOf(member) !== 'new')).toEqual(
          value.members.filter((_, at) => at !== row.at),
        );
      }),
      { seed: 4, numRuns: 500 },
    );
  });
});

describe('fields', () => {
  test('defaults, constants and enums keep their digits', () => {
    const schema =
      '{"properties":{"a":{"default":9007199254740993},"b":{"const":1.10},"c":{"enum":[1e400,2.0]}},"required":["a","b"]}';
    expect(initialValue(schema)).toBe('{"a":9007199254740993,"b":1.10}');
    expect(exampleValue(schema)).toBe('{"a":9007199254740993,"b":1.10,"c":1e400}');
  });

  test('optional defaults are filled in only on request', () => {
    const schema = json(object({ a: { default: 0 }, b: { const: 1 }, c: object({}) }, []));
    expect([initialValue(schema), initialValue(schema, { optionalDefaults: true })]).toEqual(['{}', '{"a":0}']);
  });

  test.each([
    [{ enum: ['r', 'g'], enumNames: ['Red', 'Green'] }, ['Red', 'Green']],
    [{ type: 'string', oneOf: [{ const: 'r', title: 'Red' }, { const: 'g' }] }, ['Red', 'g']],
    [{ anyOf: [{ enum: ['a'] }, { enum: ['b'] }, { type: 'null' }] }, ['a', 'b']],
    [{ allOf: [{ enum: ['a', 'b', 'c'] }, { enum: ['c', 'b'] }] }, ['b', 'c']],
    [{ enum: ['b', 'é', 'b'] }, ['b', 'é']],
    [
      {
        oneOf: [
          { const: 'r', title: 'Red' },
          { const: 'g', title: 'Red' },
        ],
      },
      ['"r"', '"g"'],
    ],
    [{ enum: ['a', ''] }, ['a', '""']],
    [{ enum: ['a', 'null'] }, ['a', '"null"']],
    [{ enum: ['a"b', 'c'] }, ['a"b', 'c']],
    [{ enum: [1, '1', 'null', '', null] }, ['1', '"1"', '"null"', '""', 'null']],
    [{ $defs: { x: { $anchor: 'here', enum: [1] } }, $ref: '#here' }, ['1']],
    [{ $defs: { 'a/b c': { enum: [2] } }, $ref: '#/$defs/a~1b%20c' }, ['2']],
  ])('the choices of %j', (schema, labels) =>
    expect(fieldOf(schema).shape.options.map(({ label }) => label)).toEqual(labels),
  );

  test('conditions bring their fields, and a value outlives its branch', () => {
    const schema = {
      ...object({ by: {} }),
      if: object({ by: { const: 'post' } }),
      then: object({ zip: {} }),
      else: object({ mail: {} }),
    };
    expect(names(schema, '{"by":"post"}')).toEqual(['by*', 'zip*']);
    expect(names(schema, '{"by":"web","zip":1}')).toEqual(['by*', 'mail*', 'zip']);
    expect(names({ ...schema, if: object({ by: { pattern: '^p' } }) }, '{"by":"post"}')).toEqual([
      'by*',
      'zip',
      'mail',
    ]);
    expect(names({ ...object({ a: {} }, []), dependentSchemas: { a: object({ b: {} }) } }, '{"a":1}')).toEqual([
      'a',
      'b*',
    ]);
  });

  test('a switch of variant keeps shared and unknown members', () => {
    const { shape } = fieldOf({
      default: { tag: 'x', x: 0 },
      oneOf: ['x', 'y'].map((tag) => object({ tag: { const: tag }, size: {}, [tag]: {} })),
    });
    const value = readDraft('{"tag":"x","size":1.0,"x":2,"stray":3}');
    expect(printTree(switchVariant(value, variantFor(shape, value), shape.variants[1]))).toBe(
      '{"tag":"y","size":1.0,"stray":3}',
    );
  });

  test('a key that is being typed keeps its row when it spells a declared name', () => {
    const { shape } = fieldOf({ ...object({ a: {} }, []), additionalProperties: { type: 'string' } });
    const added = withRowAdded(shape, undefined);
    const renamed = withRowEdited(shape, added, rowsOf(shape, added)[1], { rename: 'a' });
    expect(rowsOf(shape, renamed).map(({ kind, at }) => [kind, at])).toEqual([
      ['property', -1],
      ['entry', 0],
    ]);
  });

  test('a hint gives the type, limits and default', () => {
    const field = fieldOf({ type: ['integer', 'null'], minimum: 1, maximum: Number.MAX_SAFE_INTEGER, default: 20 });
    expect(fieldHint(field)).toBe('integer · may be null · at least 1 · default 20');
  });

  test.each(['allOf', 'anyOf', 'properties'])('an exponential fan-out through %s ends', (keyword) => {
    const level = (next) =>
      keyword === 'properties' ? object({ a: next, b: next, c: next }) : { [keyword]: [next, next, next] };
    const $defs = Object.fromEntries(
      Array.from({ length: 60 }, (_, at) => [at, level({ $ref: `#/$defs/${(at + 1) % 60}` })]),
    );
    const schema = json({ $defs, ...object({ top: { $ref: '#/$defs/0' } }) });
    expect(initialValue(schema).length).toBeLessThan(50_000);
    expect(exampleValue(schema).length).toBeLessThan(50_000);
    expect(json(JSON.parse(completionSchema(rootField(schema))))).not.toContain('$ref');
  });
});

describe('examples', () => {
  test.each(['^T-\\d+$', '^[A-Z]{3}-[0-9]{2,4}$', '^-?(?:0|[1-9]\\d*)$', '^(?!x)(ab|c){2}\\.[^ ]+$'])(
    'fit %s',
    (pattern) => expect(patternSample(pattern)).toMatch(new RegExp(pattern, 'u')),
  );

  test.each([
    { type: 'integer', exclusiveMinimum: 10, multipleOf: 5 },
    { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 },
    { type: 'integer', maximum: -3 },
    { type: 'string', minLength: 12 },
    { type: 'string', maxLength: 2 },
    { items: { enum: [1, 2, 3] }, minItems: 2, uniqueItems: true },
    { ...object({ a: { const: 1 } }), if: object({ a: { const: 1 } }), then: object({ b: { type: 'boolean' } }) },
  ])('fit %j', (schema) =>
    expect(checkValue(schema, JSON.parse(exampleValue(json(schema))))).toEqual({ state: 'valid' }),
  );

  test.each(['date', 'time', 'date-time', 'duration', 'email', 'uri', 'uuid', 'ipv6'])('fit the format %s', (format) =>
    expect(formats[format](JSON.parse(exampleValue(json({ type: 'string', format }))))).toBe(true),
  );
});
