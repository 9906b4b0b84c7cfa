// Spreads unions and type lists into one flat list of alternatives, each of a single type.
import type { Option } from './field';
import { optionsOf } from './options';
import { every, first, flatten, type Parts, type SchemaNode } from './schema-node';

export interface Alternative {
  parts: Parts;
  /** The parts that the chosen branches added. */
  own: Parts;
  type?: string;
  options?: Option[];
}

/** Unions inside `allOf` multiply, so the work on one field is bounded. */
const MAX_STEPS = 4000;

const SHAPING = ['type', 'properties', 'items', 'prefixItems', 'const', 'enum', '$ref', 'allOf', 'anyOf', 'oneOf'];
const IMPLIED_TYPES = Object.entries({
  object: ['properties', 'additionalProperties', 'patternProperties', 'required'],
  array: ['items', 'prefixItems'],
  string: ['format', 'pattern', 'minLength', 'maxLength'],
  number: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
});

function typesOf(parts: Parts): (string | undefined)[] {
  const lists = every(parts, 'type').map((type) => type.strings);
  if (lists.length === 0) return [IMPLIED_TYPES.find(([, keywords]) => keywords.some((key) => first(parts, key)))?.[0]];
  return [...new Set(lists.flat())].filter((type) =>
    lists.every((list) => list.includes(type) || (type === 'integer' && list.includes('number'))),
  );
}

/** A union that only varies `required` or a bound changes no control, and is left to the validator. */
const changesControls = (union: SchemaNode) => union.items.some((branch) => SHAPING.some((key) => branch.get(key)));

/** `undefined` when there are too many. */
export function alternativesOf(base: Parts): Alternative[] | undefined {
  const found: Alternative[] = [];
  let steps = 0;
  function spread(parts: Parts, decided: SchemaNode[]): boolean {
    if ((steps += parts.length) > MAX_STEPS) return false;
    const own = parts.slice(base.length);
    const options = optionsOf(parts);
    const union =
      !options &&
      [...every(parts, 'oneOf'), ...every(parts, 'anyOf')].find(
        (candidate) => !decided.includes(candidate) && changesControls(candidate),
      );
    if (options) found.push({ parts, own, options });
    else if (union) return union.items.every((branch) => spread(flatten([...parts, branch]), [...decided, union]));
    else found.push(...typesOf(parts).map((type) => ({ parts, own, type })));
    return true;
  }
  return spread(base, []) ? found : undefined;
}
