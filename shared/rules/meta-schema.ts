// What the meta-schemas of JSON Schema ask of each keyword. No `$ref` is followed.
import { dig, isObject } from '../json/value';
import { remembered } from '../remembered';
import {
  arrayOf,
  boolean,
  count,
  number,
  oneOf,
  recordOf,
  string,
  when,
  within,
  type Members,
  type Matcher,
} from './matchers';

const array = when(Array.isArray, 'an array');
const distinct = when((value) => Array.isArray(value) && new Set(value).size === value.length, 'free of repeats');
const filled = when((value) => Array.isArray(value) && value.length > 0, 'an array with at least one item');
const strings = arrayOf(string);
const names: Matcher = (value) => strings(value) ?? distinct(value);
const typeName = oneOf('array', 'boolean', 'integer', 'null', 'number', 'object', 'string');
const type: Matcher = (value) =>
  Array.isArray(value) ? (filled(value) ?? arrayOf(typeName)(value) ?? distinct(value)) : typeName(value);

const all = (keywords: string, shape: Matcher): Members =>
  Object.fromEntries(keywords.split(' ').map((key) => [key, shape]));

function dialect(year: 2017 | 2019 | 2020): Matcher {
  const schema: Matcher = (value) => {
    if (typeof value === 'boolean') return undefined;
    if (!isObject(value)) return { path: '', value, expected: 'a schema (an object or a boolean)' };
    for (const key in value) {
      const mismatch = keywords.get(key)?.(value[key]);
      if (mismatch) return within(`.${key}`, mismatch);
    }
    return undefined;
  };
  const schemas: Matcher = (value) => filled(value) ?? arrayOf(schema)(value);
  const tuples: Members = {
    items: (value) => (Array.isArray(value) ? schemas : schema)(value),
    additionalItems: schema,
  };
  const recent: Members = {
    ...all('$defs dependentSchemas', recordOf(schema)),
    ...all('unevaluatedItems unevaluatedProperties contentSchema', schema),
    ...all('minContains maxContains', count),
    ...all('deprecated writeOnly', boolean),
    $anchor: string,
    dependentRequired: recordOf(names),
  };
  const keywords = new Map<string, Matcher>(
    Object.entries({
      ...all('$id $schema $ref $comment title description pattern format contentEncoding contentMediaType', string),
      ...all('minimum maximum exclusiveMinimum exclusiveMaximum', number),
      ...all('minLength maxLength minItems maxItems minProperties maxProperties', count),
      ...all('uniqueItems readOnly', boolean),
      ...all('enum examples', array),
      ...all('additionalProperties propertyNames contains not if then else', schema),
      ...all('properties patternProperties definitions', recordOf(schema)),
      ...all('allOf anyOf oneOf', schemas),
      type,
      required: names,
      multipleOf: when((value) => typeof value === 'number' && value > 0, 'a number above 0'),
      dependencies: recordOf((value) => (Array.isArray(value) ? names : schema)(value)),
      ...(year === 2020 ? { items: schema, prefixItems: schemas } : tuples),
      ...(year === 2017 ? {} : recent),
    }),
  );
  return schema;
}

const YEARS = new Map<string | undefined, 2017 | 2019 | 2020>([
  ['draft-07', 2017],
  ['draft/2019-09', 2019],
  ['draft/2020-12', 2020],
]);
const dialectOf = remembered(dialect);

/** A schema that names no dialect is 2020-12. One that names a dialect not known here passes. */
export const validSchema: Matcher = (schema) => {
  const named = dig(schema, '$schema');
  const year =
    typeof named === 'string' ? YEARS.get(/^https?:\/\/json-schema\.org\/(.*)\/schema#?$/.exec(named)?.[1]) : 2020;
  return year && dialectOf(year)(schema);
};
