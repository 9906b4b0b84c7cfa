// Compares the keywords of two shapes that hold no further schema to follow.
import { itemsOf, printTree, stringOf, type JsonNode, type JsonType } from '../json/tree';
import { compareDecimals, isMultipleOf } from '../json/decimal';
import { effectOf, listed, missingFrom, transition, UNDECIDED, type Note } from './difference';
import { isLiteral } from './document';
import { areExclusive, keywordValues, type TypedSchema } from './typed-schema';

interface Limit {
  keyword: string;
  exclusive?: string;
  /** 1 where a larger number is stricter. */
  direction: 1 | -1;
  /** The value that rules nothing out. */
  idle?: string;
}

const counted = (noun: string): Limit[] => [
  { keyword: `min${noun}`, direction: 1, idle: '0' },
  { keyword: `max${noun}`, direction: -1 },
];

const LIMITS: Partial<Record<JsonType, Limit[]>> = {
  string: counted('Length'),
  array: counted('Items'),
  object: counted('Properties'),
  number: [
    { keyword: 'minimum', exclusive: 'exclusiveMinimum', direction: 1 },
    { keyword: 'maximum', exclusive: 'exclusiveMaximum', direction: -1 },
  ],
};

/** Keywords that are either there or not. One pattern is never proved to include another. */
const MARKS: Partial<Record<JsonType, string[]>> = {
  string: ['pattern', 'format', 'contentEncoding', 'contentMediaType'],
  number: ['format', 'multipleOf'],
  array: ['uniqueItems'],
};

/** Rules that are compared only as they are written, each with the keywords that its meaning depends on. */
const OPAQUE: Record<string, { type?: JsonType; with?: string[] | 'all' }> = {
  not: {},
  if: { with: ['then', 'else'] },
  oneOf: {},
  $ref: {},
  $dynamicRef: { with: 'all' },
  $recursiveRef: { with: 'all' },
  nullable: {},
  exclusiveMinimum: { type: 'number', with: ['minimum'] },
  exclusiveMaximum: { type: 'number', with: ['maximum'] },
  contains: { type: 'array', with: ['minContains', 'maxContains'] },
  unevaluatedItems: { type: 'array', with: 'all' },
  propertyNames: { type: 'object' },
  dependencies: { type: 'object' },
  dependentRequired: { type: 'object' },
  dependentSchemas: { type: 'object' },
  patternProperties: { type: 'object', with: 'all' },
  unevaluatedProperties: { type: 'object', with: 'all' },
};

export const CONSTRAINT_KEYWORDS = new Set([
  ...Object.values(LIMITS).flatMap((limits) => limits.map(({ keyword }) => keyword)),
  ...Object.values(MARKS).flat(),
  ...Object.entries(OPAQUE).flatMap(([keyword, rule]) => [keyword, ...(Array.isArray(rule.with) ? rule.with : [])]),
]);

/** Validators differ in what they make of a keyword whose value has another type. */
const VALUE_TYPES = new Map<string, JsonType>([
  ...Object.values(LIMITS).flatMap((limits) => limits.map(({ keyword }) => [keyword, 'number'] as const)),
  ...['required', 'enum', 'allOf', 'anyOf', 'oneOf', 'prefixItems'].map((keyword) => [keyword, 'array'] as const),
  ['properties', 'object'],
]);

interface Bound {
  keyword: string;
  text: string;
  value: string;
  open: boolean;
}

function strictness({ direction }: Limit, a: Bound | undefined, b: Bound | undefined): number {
  if (!a || !b) return Number(!!a) - Number(!!b);
  return direction * compareDecimals(a.value, b.value) || Number(a.open) - Number(b.open);
}

function boundOf(shape: TypedSchema, limit: Limit): Bound | undefined {
  let strictest: Bound | undefined;
  for (const keyword of limit.exclusive ? [limit.keyword, limit.exclusive] : [limit.keyword]) {
    for (const node of keywordValues(shape, keyword)) {
      if (node.type !== 'number' || node.text === limit.idle) continue;
      const { text } = node;
      const open = keyword === limit.exclusive;
      const bound =
        open && shape.integer && /^-?\d+$/.test(text)
          ? { keyword, text, value: String(BigInt(text) + BigInt(limit.direction)), open: false }
          : { keyword, text, value: text, open };
      if (strictness(limit, bound, strictest) > 0) strictest = bound;
    }
  }
  return strictest;
}

function compareLimit(before: TypedSchema, after: TypedSchema, limit: Limit, note: Note): void {
  const [old, now] = [boundOf(before, limit), boundOf(after, limit)];
  const order = strictness(limit, now, old);
  if (order === 0) return;
  note(
    order > 0 ? 'narrows' : 'widens',
    old && now && old.keyword !== now.keyword
      ? `has ${now.keyword} ${now.text} in place of ${old.keyword} ${old.text}`
      : transition((now ?? old ?? limit).keyword, old?.text, now?.text),
  );
}

function compareMark(before: TypedSchema, after: TypedSchema, keyword: string, note: Note): void {
  const marksOf = (shape: TypedSchema) =>
    keywordValues(shape, keyword)
      .filter((node) => !isLiteral(node, false))
      .map((node) => (node.type === 'string' ? JSON.stringify(stringOf(node)) : printTree(node)));
  const [old, now] = [marksOf(before), marksOf(after)];
  const implies = (a: string, b: string) => a === b || (keyword === 'multipleOf' && +a > 0 && isMultipleOf(a, b));
  const exceeds = (marks: string[], others: string[]) => marks.some((b) => !others.some((a) => implies(a, b)));
  const effect = effectOf(exceeds(now, old), exceeds(old, now));
  if (effect !== 'cosmetic') note(effect, transition(keyword, listed(old) || undefined, listed(now) || undefined));
}

function isUnderstood({ document, type }: TypedSchema, keyword: string, value: JsonNode): boolean {
  if (keyword === '$ref') return document.resolve(stringOf(value)) !== undefined;
  if (keyword === 'oneOf') {
    const key = type + document.identify([value]);
    const exclusive = document.exclusive.get(key) ?? areExclusive(document, itemsOf(value), type);
    document.exclusive.set(key, exclusive);
    return exclusive;
  }
  // Draft 4 has these two as booleans.
  return keyword.startsWith('exclusive') && value.type === 'number';
}

function opaqueRules(shape: TypedSchema): Map<string, string> {
  const rules = new Map<string, string>();
  for (const part of shape.parts) {
    if (part.type !== 'object') rules.set(printTree(part), 'malformed');
    const keywords = shape.document.members(part);
    for (const [keyword, value] of keywords) {
      if ((VALUE_TYPES.get(keyword) ?? value.type) !== value.type) rules.set(keyword + printTree(value), 'malformed');
      const rule = Object.hasOwn(OPAQUE, keyword) ? OPAQUE[keyword] : undefined;
      if (!rule || (rule.type ?? shape.type) !== shape.type || isUnderstood(shape, keyword, value)) continue;
      const members = [...keywords].filter(
        ([key]) => key === keyword || rule.with === 'all' || rule.with?.includes(key),
      );
      rules.set(keyword + shape.document.fingerprint({ type: 'object', members }), keyword);
    }
  }
  return rules;
}

function compareOpaque(before: TypedSchema, after: TypedSchema, note: Note): void {
  const [old, now] = [opaqueRules(before), opaqueRules(after)];
  const gone = new Set(missingFrom(now, old.keys()).map((key) => old.get(key)));
  const come = new Set(missingFrom(old, now.keys()).map((key) => now.get(key)));
  for (const keyword of new Set([...gone, ...come])) {
    // OpenAPI's `nullable` allows more where a validator knows it, and every other rule allows less.
    if (keyword === 'malformed') note('shifts', `has a change in a malformed part of its schema, ${UNDECIDED}`);
    else if ((gone.has(keyword) && come.has(keyword)) || keyword === 'nullable') {
      note('shifts', `has a change in its "${keyword}" rule, ${UNDECIDED}`);
    } else if (come.has(keyword)) note('narrows', `has a new "${keyword}" rule`);
    else note('widens', `no longer has its "${keyword}" rule`);
  }
}

function compareValues(old: TypedSchema['values'], now: TypedSchema['values'], note: Note): void {
  if (old && now) {
    const only = (values: typeof old, others: typeof old) =>
      [...values].flatMap(([key, text]) => (others.has(key) ? [] : text));
    const [gone, come] = [only(old, now), only(now, old)];
    if (gone.length > 0) note('narrows', `can no longer be ${listed(gone, 'or')}`);
    if (come.length > 0) note('widens', `can now also be ${listed(come, 'or')}`);
  } else if (now) note('narrows', `is now limited to ${listed([...now.values()], 'or')}`);
  else if (old) note('widens', `is no longer limited to ${listed([...old.values()], 'or')}`);
}

export function compareConstraints(before: TypedSchema, after: TypedSchema, note: Note): void {
  if (before.integer && !after.integer) note('widens', 'no longer has to be an integer');
  if (after.integer && !before.integer) note('narrows', 'now has to be an integer');
  compareValues(before.values, after.values, note);
  for (const limit of LIMITS[before.type] ?? []) compareLimit(before, after, limit, note);
  for (const keyword of MARKS[before.type] ?? []) compareMark(before, after, keyword, note);
  compareOpaque(before, after, note);
}
