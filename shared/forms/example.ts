import { printTree } from '../json/tree';
import { listDraft, membersOf, NULL, numberDraft, objectDraft, readDraft, stringDraft, withMember } from './draft';
import type { Draft } from './draft';
import type { Field, ListShape, ObjectShape } from './field';
import { rootField } from './fields';
import { FORMAT_SAMPLES, patternSample } from './samples';
import { first, type Parts } from './schema-node';

/** Below this depth only what is required is filled in, which is how a recursive schema ends. */
const OPTIONAL_DEPTH = 3;
const MAX_DEPTH = 12;
const MAX_VALUES = 2000;
const MAX_TEXT = 1000;

const bound = (parts: Parts, keyword: string, fallback: number): number => {
  const value = Number(first(parts, keyword)?.text);
  return Number.isNaN(value) ? fallback : value;
};

function exampleText(parts: Parts, format = ''): string {
  const pattern = first(parts, 'pattern')?.string;
  const formatted = FORMAT_SAMPLES.get(format);
  if (formatted) return formatted;
  const text = (pattern && patternSample(pattern)) || 'example';
  const length = Math.min(bound(parts, 'minLength', 0), MAX_TEXT);
  return text.padEnd(length, text.at(-1)).slice(0, bound(parts, 'maxLength', Infinity));
}

function exampleNumber(parts: Parts, integer: boolean): string {
  const [least, most] = [bound(parts, 'minimum', -Infinity), bound(parts, 'maximum', Infinity)];
  const [above, below] = [bound(parts, 'exclusiveMinimum', -Infinity), bound(parts, 'exclusiveMaximum', Infinity)];
  const [low, high] = [Math.max(least, above), Math.min(most, below)];
  const step = bound(parts, 'multipleOf', 1);
  const candidates = [
    String(step),
    first(parts, 'multipleOf') ? undefined : first(parts, 'minimum')?.text,
    ...[Math.ceil(low / step), Math.ceil(low / step) + 1, Math.floor(high / step), Math.floor(high / step) - 1].map(
      (times) => String(times * step),
    ),
    String((low + high) / 2),
  ];
  const fits = (n: number) => n >= least && n <= most && n > above && n < below && (!integer || Number.isInteger(n));
  return candidates.find((text) => fits(Number(text))) ?? '1';
}

/** A value that fits the schema, built from its own examples and defaults where it has them. */
export function exampleValue(schemaText: string): string {
  let budget = MAX_VALUES;

  function ofObject(shape: ObjectShape, depth: number): Draft {
    let value = objectDraft([]);
    // The second round fills in what the conditions ask for, given the first.
    for (const round of [() => shape, () => shape.given(value)]) {
      const { properties } = round();
      const order = properties.map(({ name }) => name);
      const filled = new Set(membersOf(value).map(([name]) => name));
      for (const { name, required, field } of properties) {
        if (filled.has(name) || budget <= 0 || !(required || depth < OPTIONAL_DEPTH)) continue;
        if (field().parts.some(({ text }) => text === 'false')) continue;
        value = objectDraft(withMember(membersOf(value), name, of(field(), depth + 1), order));
      }
    }
    const isMap = shape.open && shape.properties.length === 0 && depth < OPTIONAL_DEPTH;
    return isMap ? objectDraft([['key', of(shape.rest(), depth + 1)]]) : value;
  }

  function ofList({ positions, rest }: ListShape, parts: Parts, depth: number): Draft {
    const wanted = Math.max(positions.length || Number(depth < OPTIONAL_DEPTH), bound(parts, 'minItems', 0));
    const length = Math.min(wanted, bound(parts, 'maxItems', Infinity), budget);
    return listDraft(Array.from({ length }, (_, at) => of((positions[at] ?? rest)(), depth + 1, at)));
  }

  function of({ shape, parts, nullable, default: fallback }: Field, depth: number, nth = 0): Draft {
    const [example] = first(parts, 'examples')?.items ?? [];
    if (example) return readDraft(example.text);
    if (fallback && fallback.type !== 'null') return fallback;
    if (budget-- <= 0 || depth > MAX_DEPTH || (nullable && depth > OPTIONAL_DEPTH)) return NULL;
    switch (shape.kind) {
      case 'text':
        return stringDraft(exampleText(parts, shape.format));
      case 'number':
        return numberDraft(exampleNumber(parts, shape.integer));
      case 'boolean':
        return readDraft('true');
      case 'choice':
        return shape.options[nth % shape.options.length]?.value ?? NULL;
      case 'object':
        return ofObject(shape, depth);
      case 'list':
        return ofList(shape, parts, depth);
      case 'union':
        return shape.variants[0] ? of(shape.variants[0].field, depth) : NULL;
      case 'json':
        return nullable ? NULL : objectDraft([]);
    }
  }

  return printTree(of(rootField(schemaText), 0));
}
