import { clipAtWord, formatCount, plural } from '../format';
import { asArray, asString, asStrings, type JsonObject } from '../json/value';

export const MISSING = 'Required.';

const TYPE_NAMES = new Map([
  ['integer', 'an integer'],
  ['object', 'an object'],
  ['array', 'a list'],
  ['boolean', 'true or false'],
  ['null', 'null'],
]);
const LISTED_VALUES = 6;

const typeName = (type: string): string => TYPE_NAMES.get(type) ?? `a ${type}`;
const either = (words: string[]): string =>
  words.length > 1 ? `${words.slice(0, -1).join(', ')} or ${words.at(-1)}` : words.join('');

/** Parsing may have rounded a large number, so its digits are not quoted. */
const literal = (value: unknown): string =>
  typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER
    ? `about ${value.toPrecision(3)}`
    : clipAtWord(JSON.stringify(value), 60);

export function wrongType(types: string[], value: unknown): string {
  const type = Array.isArray(value) ? 'array' : typeof value;
  const found = value === null || type === 'number' || type === 'boolean' ? literal(value) : typeName(type);
  return `Must be ${either([...new Set(types)].map(typeName))}, not ${found}.`;
}

export function wrongValue(allowed: unknown[]): string {
  if (allowed.length === 0) return 'No value is allowed here.';
  const listed = allowed.slice(0, LISTED_VALUES).map(literal);
  if (allowed.length > LISTED_VALUES) listed.push(plural(allowed.length - LISTED_VALUES, 'other value'));
  return `Must be ${either(listed)}.`;
}

export const typesOf = (schema: JsonObject): string[] => asStrings([schema.type].flat());
export const valuesOf = (schema: JsonObject): unknown[] => ('const' in schema ? [schema.const] : asArray(schema.enum));

const COUNTED: Partial<Record<string, (count: number) => string>> = {
  Length: (count) => plural(count, 'character'),
  Items: (count) => plural(count, 'item'),
  Properties: (count) => `${formatCount(count)} ${count === 1 ? 'property' : 'properties'}`,
};

const REQUIREMENTS: Partial<Record<string, (bound: unknown, schema: JsonObject) => string>> = {
  minimum: (bound, schema) =>
    `Must be ${schema.exclusiveMinimum === true ? 'more than' : 'at least'} ${literal(bound)}.`,
  maximum: (bound, schema) =>
    `Must be ${schema.exclusiveMaximum === true ? 'less than' : 'at most'} ${literal(bound)}.`,
  exclusiveMinimum: (bound) => `Must be more than ${literal(bound)}.`,
  exclusiveMaximum: (bound) => `Must be less than ${literal(bound)}.`,
  multipleOf: (bound) => `Must be a multiple of ${literal(bound)}.`,
  pattern: (bound) => `Must match the pattern ${clipAtWord(asString(bound) ?? '', 120)}`,
  uniqueItems: () => 'Must not hold the same item twice.',
  contains: () => 'Must hold an item that fits the "contains" schema.',
  not: () => 'The schema rules this value out.',
};

/** What a keyword of `schema` asks for, or `undefined` where the validator's own words will do. */
export function requirement(keyword: string, schema: JsonObject): string | undefined {
  const bound = schema[keyword];
  if (bound === undefined) return undefined;
  const [, side, noun = ''] = /^(min|max)(\w+)$/.exec(keyword) ?? [];
  const amount = COUNTED[noun]?.(Number(bound));
  if (amount) return `Must have at ${side === 'min' ? 'least' : 'most'} ${amount}.`;
  return REQUIREMENTS[keyword]?.(bound, schema);
}
