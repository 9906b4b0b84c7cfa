// The validator lists every schema on the way to a mistake, and every variant of a union. This keeps the mistakes.
import type { OutputUnit } from '@cfworker/json-schema';
import type { SchemaProblem } from './validation';
import { asObject, isObject, type JsonObject } from '../json/value';
import { childPointer, fragmentPointer, isWithin, pointerSteps } from './pointer';
import { MISSING, requirement, typesOf, valuesOf, wrongType, wrongValue } from './wording';

interface Mistake extends SchemaProblem {
  /** Set when the value has none of these types. */
  types?: string[];
  /** Set when the value is none of these. */
  values?: unknown[];
}

export interface Checked {
  schema: unknown;
  value: unknown;
  /** The schemas by absolute URI. */
  lookup: Record<string, unknown>;
}

/** Keywords whose error only announces the errors that follow it. */
const ANNOUNCERS = new Set(
  `$ref $dynamicRef $recursiveRef allOf if properties patternProperties additionalProperties unevaluatedProperties
   dependentSchemas dependencies prefixItems items additionalItems unevaluatedItems propertyNames`.split(/\s+/),
);

const stepInto = (parent: unknown, step: string): unknown =>
  Array.isArray(parent) ? parent[Number(step)] : asObject(parent)[step];

function schemaOf({ keywordLocation }: OutputUnit, { schema, lookup }: Checked): JsonObject {
  const steps = pointerSteps(fragmentPointer(keywordLocation)).slice(0, -1);
  const follow = (parent: unknown, step: string) => {
    const target = step === '$ref' && isObject(parent) ? parent.__absolute_ref__ : undefined;
    return typeof target === 'string' ? lookup[target] : stepInto(parent, step);
  };
  return asObject(steps.reduce(follow, schema));
}

const valueAt = (pointer: string, { value }: Checked): unknown => pointerSteps(pointer).reduce(stepInto, value);

function describe(error: OutputUnit, checked: Checked): Mistake[] {
  const { keyword } = error;
  const pointer = fragmentPointer(error.instanceLocation);
  const [, cause, missing] =
    /^Instance (?:has "(.*?)" but )?does not have (?:required property )?"(.*)"\.$/s.exec(error.error) ?? [];
  if (missing !== undefined) {
    const message = cause === undefined ? MISSING : `Required when "${cause}" is set.`;
    return [{ pointer: childPointer(pointer, missing), message }];
  }
  if (ANNOUNCERS.has(keyword)) return [];
  if (keyword === 'false') return [{ pointer, message: 'The schema does not allow this.' }];
  const schema = schemaOf(error, checked);
  if (keyword === 'type' && keyword in schema) {
    const types = typesOf(schema);
    return [{ pointer, types, message: wrongType(types, valueAt(pointer, checked)) }];
  }
  if ((keyword === 'const' || keyword === 'enum') && keyword in schema) {
    const values = valuesOf(schema);
    return [{ pointer, values, message: wrongValue(values) }];
  }
  return [{ pointer, message: requirement(keyword, schema) ?? error.error }];
}

/** The mistakes against the variant that the value was meant to be. */
function meantVariant(pointer: string, variants: Mistake[][], checked: Checked): Mistake[] {
  const here = (mistakes: Mistake[]) => mistakes.filter((mistake) => mistake.pointer === pointer);
  const rightType = variants.filter((mistakes) => !here(mistakes).some(({ types }) => types));
  if (rightType.length === 0) {
    const types = here(variants.flat()).flatMap((mistake) => mistake.types ?? []);
    return [{ pointer, types, message: wrongType(types, valueAt(pointer, checked)) }];
  }
  const isWrongTag = (mistake: Mistake) =>
    mistake.values?.length === 1 && mistake.pointer.lastIndexOf('/') <= pointer.length;
  const rightTag = rightType.filter((mistakes) => !mistakes.some(isWrongTag));
  if (rightTag.length === 0) {
    const tags = rightType.map((mistakes) => mistakes.filter(isWrongTag));
    const shared = tags[0]?.find((tag) => tags.every((others) => others.some((o) => o.pointer === tag.pointer)));
    if (shared) {
      const values = tags.flat().flatMap((tag) => (tag.pointer === shared.pointer ? (tag.values ?? []) : []));
      return [{ pointer: shared.pointer, values, message: wrongValue([...new Set(values)]) }];
    }
  }
  // A mistake inside a value that is there shows that the variant knows it, so it weighs less than a missing one.
  const distance = (mistakes: Mistake[]) =>
    mistakes.reduce((sum, mistake) => sum + (valueAt(mistake.pointer, checked) === undefined ? 3 : 2), 0);
  return (rightTag.length > 0 ? rightTag : rightType).reduce((best, next) =>
    distance(next) < distance(best) ? next : best,
  );
}

/** The errors after `errors[at]` that its subschemas gave. */
function causesOf(errors: OutputUnit[], at: number, parent: OutputUnit): OutputUnit[] {
  const isCause = (error: OutputUnit | undefined) =>
    error !== undefined &&
    isWithin(error.instanceLocation, parent.instanceLocation) &&
    isWithin(error.keywordLocation, parent.keywordLocation);
  let end = at + 1;
  while (isCause(errors[end])) end++;
  return errors.slice(at + 1, end);
}

function unionMistakes(union: OutputUnit, causes: OutputUnit[], checked: Checked): Mistake[] {
  const pointer = fragmentPointer(union.instanceLocation);
  if (/\([1-9]\d* matches\)/.test(union.error))
    return [{ pointer, message: 'Fits more than one variant, and must fit exactly one.' }];
  const byVariant: OutputUnit[][] = [];
  for (const cause of causes) {
    const index = parseInt(cause.keywordLocation.slice(union.keywordLocation.length + 1)) || 0;
    (byVariant[index] ??= []).push(cause);
  }
  const variants = Object.values(byVariant).map((errors) => mistakesIn(errors, checked));
  return variants.length > 0 ? meantVariant(pointer, variants, checked) : [{ pointer, message: wrongValue([]) }];
}

function mistakesIn(errors: OutputUnit[], checked: Checked, most = Infinity): Mistake[] {
  const byPointer = new Map<string, Mistake>();
  for (let at = 0, error; (error = errors[at]) && byPointer.size < most; at++) {
    const isUnion = error.keyword === 'anyOf' || error.keyword === 'oneOf';
    const causes = isUnion || ['contains', 'propertyNames'].includes(error.keyword) ? causesOf(errors, at, error) : [];
    at += causes.length;
    let found = isUnion ? unionMistakes(error, causes, checked) : describe(error, checked);
    if (error.keyword === 'propertyNames')
      found = mistakesIn(causes, checked).map(({ pointer, message }) => ({
        pointer,
        message: `The name is not allowed. ${message}`,
      }));
    for (const mistake of found) if (!byPointer.has(mistake.pointer)) byPointer.set(mistake.pointer, mistake);
  }
  return [...byPointer.values()];
}

export function problemsOf(errors: OutputUnit[], checked: Checked, most: number): SchemaProblem[] {
  // The validator gives a `false` schema no location of its own, so it takes that of the error that announces it.
  const located = errors.map((error, at) =>
    error.keyword === 'false' ? { ...error, keywordLocation: errors[at - 1]?.keywordLocation ?? '#' } : error,
  );
  return mistakesIn(located, checked, most)
    .slice(0, most)
    .map(({ pointer, message }) => ({ pointer, message }));
}
