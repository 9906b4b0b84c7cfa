// Turns a schema into a tree of fields.
import { tryParse } from '../json/value';
import { alternativesOf, type Alternative } from './alternatives';
import { partsGiven } from './conditions';
import { objectDraft, readDraft } from './draft';
import type { Field, ListShape, ObjectShape, Shape } from './field';
import { distinct } from './options';
import { every, first, flatten, SchemaNode, type Parts } from './schema-node';
import { variantsOf } from './variants';

function lazyField(schemas: Parts): () => Field {
  let field: Field | undefined;
  return () => (field ??= fieldOf(schemas));
}

const allowsSomething = (schema: SchemaNode) => schema.text !== 'false';

function objectShape(parts: Parts): ObjectShape {
  const declared = new Map<string, SchemaNode[]>();
  for (const properties of every(parts, 'properties'))
    for (const [name, schema] of properties.children) declared.set(name, [...(declared.get(name) ?? []), schema]);
  const patterned = every(parts, 'patternProperties').flatMap((patterns) => [...patterns.children.values()]);
  const additional = every(parts, 'additionalProperties').filter(allowsSomething);
  // Which of several schemas applies to a name rests on patterns, and the page runs none.
  const rest = patterned.length === 0 ? additional : patterned.length + additional.length === 1 ? patterned : [];
  const required = new Set(every(parts, 'required').flatMap((names) => names.strings));
  for (const name of required) if (!declared.has(name)) declared.set(name, rest);
  const shapes = new Map<string, ObjectShape>();
  const shape: ObjectShape = {
    kind: 'object',
    properties: [...declared]
      // System.Text.Json reads its type tag only in first place.
      .sort(([a], [b]) => Number(b === '$type') - Number(a === '$type'))
      .map(([name, schemas]) => ({ name, schemas, required: required.has(name), field: lazyField(schemas) })),
    rest: lazyField(rest),
    open: patterned.length + additional.length > 0,
    given(value) {
      const given = partsGiven(parts, value ?? objectDraft([]));
      if (given.parts.length === parts.length) return shape;
      const refined = shapes.get(given.key) ?? objectShape(given.parts);
      shapes.set(given.key, refined);
      return refined;
    },
  };
  return shape;
}

function listShape(parts: Parts): ListShape {
  const items = every(parts, 'items');
  const olderTuple = items.find((schema) => schema.isList);
  const positions = (first(parts, 'prefixItems') ?? olderTuple)?.items ?? [];
  const rest = olderTuple ? every(parts, 'additionalItems') : items;
  return {
    kind: 'list',
    positions: positions.map((position) => lazyField([position])),
    rest: lazyField(rest),
    open: positions.length === 0 || rest.some(allowsSomething),
  };
}

function shapeOf({ parts, type, options }: Alternative): Shape {
  if (options) return { kind: 'choice', options: distinct(options) };
  switch (type) {
    case 'string':
      return { kind: 'text', format: first(parts, 'format')?.string };
    case 'integer':
    case 'number':
      return { kind: 'number', integer: type === 'integer' };
    case 'boolean':
      return { kind: 'boolean' };
    case 'array':
      return listShape(parts);
    case 'object':
      return objectShape(parts);
    default:
      return { kind: 'json' };
  }
}

function described(shape: Shape, parts: Parts, nullable = false): Field {
  const fallback = first(parts, 'default');
  return {
    shape,
    parts,
    nullable,
    title: first(parts, 'title')?.string,
    description: first(parts, 'description')?.string,
    default: fallback && readDraft(fallback.text),
  };
}

function withChoicesMerged(alternatives: Alternative[]): Alternative[] {
  const [choice, ...others] = alternatives.filter(({ options }) => options);
  if (!choice || others.length === 0) return alternatives;
  const merged = { ...choice, options: alternatives.flatMap(({ options }) => options ?? []) };
  return alternatives.flatMap((other) => (other === choice ? merged : other.options ? [] : other));
}

function fieldOf(schemas: Parts): Field {
  const parts = flatten(schemas);
  const all = alternativesOf(parts) ?? [];
  const alternatives = withChoicesMerged(all.filter(({ type }) => type !== 'null'));
  const nullable = all.some(({ type }) => type === 'null') || first(parts, 'nullable')?.text === 'true';
  const [only] = alternatives;
  if (!only) return described({ kind: 'json' }, parts, nullable);
  if (alternatives.length === 1) return described(shapeOf(only), only.parts, nullable);
  const variants = variantsOf(
    alternatives.map((alternative) => ({
      field: described(shapeOf(alternative), alternative.parts),
      title: first(alternative.own, 'title')?.string,
    })),
  );
  const common = first(parts, 'properties') && objectShape(parts);
  return described({ kind: 'union', variants, common }, parts, nullable);
}

/** Opening a form asks for the same schema several times in a row. */
let latest: { schemaText: string; field: Field } | undefined;

/** A schema that is not JSON allows anything. */
export function rootField(schemaText: string): Field {
  if (latest?.schemaText !== schemaText) {
    const root = new SchemaNode(tryParse(schemaText) === undefined ? 'true' : schemaText.trim());
    latest = { schemaText, field: fieldOf([root]) };
  }
  return latest.field;
}
