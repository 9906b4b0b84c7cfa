// What one alternative of a schema asks of the values of one type.
import { canonicalText } from './canonical';
import { itemsOf, printTree, stringOf, type JsonNode, type JsonType } from '../json/tree';
import { alternativesOf, type SchemaParts } from './alternatives';
import { isMultipleOf } from '../json/decimal';
import type { SchemaDocument } from './document';

export const TYPES: JsonType[] = ['string', 'number', 'boolean', 'object', 'array', 'null'];

export interface TypedSchema {
  document: SchemaDocument;
  type: JsonType;
  parts: SchemaParts;
  integer: boolean;
  /** The only values allowed, from their canonical text to their own. */
  values?: Map<string, string>;
}

export const keywordValues = (
  { document, parts }: Pick<TypedSchema, 'document' | 'parts'>,
  keyword: string,
): JsonNode[] => parts.flatMap((part) => document.members(part).get(keyword) ?? []);

function typedSchemaOf(document: SchemaDocument, parts: SchemaParts, type: JsonType): TypedSchema | undefined {
  const shape: TypedSchema = { document, type, parts, integer: false };
  for (const declared of keywordValues(shape, 'type')) {
    const names = (declared.type === 'array' ? declared.items : [declared]).map(stringOf);
    if (names.includes(type)) continue;
    if (type !== 'number' || !names.includes('integer')) return undefined;
    shape.integer = true;
  }
  const lists = [...keywordValues(shape, 'enum').map(itemsOf), ...keywordValues(shape, 'const').map((one) => [one])];
  for (const list of lists) {
    document.spend(list.length >> 6);
    const allowed = list
      .filter((value) => value.type === type)
      .map((value) => [canonicalText(value), printTree(value)] as const)
      .filter(([key]) => shape.values?.has(key) ?? true);
    if (allowed.length === 0) return undefined;
    shape.values = new Map(allowed);
  }
  if (type === 'null' || (type === 'boolean' && shape.values?.size === 2)) shape.values = undefined;
  if (type === 'number' && shape.values) {
    shape.integer ||= [...shape.values.values()].every((text) => isMultipleOf(text, '1'));
  }
  return shape;
}

export const typedSchemasOf = (document: SchemaDocument, alternatives: SchemaParts[], type: JsonType): TypedSchema[] =>
  alternatives.flatMap((parts) => typedSchemaOf(document, parts, type) ?? []);

export const requiredOf = (shape: TypedSchema): Set<string> =>
  new Set(keywordValues(shape, 'required').flatMap((names) => itemsOf(names).flatMap((name) => stringOf(name) ?? [])));

export const fieldNames = (shape: TypedSchema): Set<string> =>
  new Set(keywordValues(shape, 'properties').flatMap((fields) => [...shape.document.members(fields).keys()]));

/** The schemas for a field, or with no name for any undeclared one. Patterns are never run, so they leave it open. */
export function fieldSchemas({ document, parts }: TypedSchema, name?: string): JsonNode[] {
  return parts.flatMap((part) => {
    const keywords = document.members(part);
    const fields = keywords.get('properties');
    const declared = fields && name !== undefined ? document.members(fields).get(name) : undefined;
    return declared ?? (keywords.has('patternProperties') ? undefined : keywords.get('additionalProperties')) ?? [];
  });
}

function tupleOf(document: SchemaDocument, part: JsonNode): { first: JsonNode[]; rest?: JsonNode } {
  const keywords = document.members(part);
  const items = keywords.get('items');
  return items?.type === 'array'
    ? { first: items.items, rest: keywords.get('additionalItems') }
    : { first: itemsOf(keywords.get('prefixItems')), rest: items };
}

export const tupleLength = ({ document, parts }: TypedSchema): number =>
  parts.reduce((longest, part) => Math.max(longest, tupleOf(document, part).first.length), 0);

export const itemSchemas = ({ document, parts }: TypedSchema, index: number): JsonNode[] =>
  parts.flatMap((part) => {
    const { first, rest } = tupleOf(document, part);
    return first[index] ?? rest ?? [];
  });

/** The required fields that have one fixed value, by which the objects of a union are told apart. */
export function tagsOf(shape: TypedSchema): Map<string, string> {
  const tags = new Map<string, string>();
  if (shape.type !== 'object') return tags;
  for (const name of requiredOf(shape)) {
    const alternatives = alternativesOf(shape.document, fieldSchemas(shape, name));
    const [only, ...others] = TYPES.flatMap((type) => typedSchemasOf(shape.document, alternatives, type));
    if (only?.values?.size === 1 && others.length === 0) tags.set(name, [...only.values.keys()].join());
  }
  return tags;
}

/** Whether no value of `type` can match two of `branches`, so that their `oneOf` means `anyOf`. */
export function areExclusive(document: SchemaDocument, branches: JsonNode[], type: JsonType): boolean {
  const groups = branches
    .map((branch) => typedSchemasOf(document, alternativesOf(document, [branch]), type))
    .filter((group) => group.length > 0);
  if (groups.length < 2) return true;
  const distinct = (keys: (string | undefined)[]) => !keys.includes(undefined) && new Set(keys).size === keys.length;
  const shapes = groups.flat();
  if (distinct(shapes.flatMap(({ values }) => (values ? [...values.keys()] : [undefined])))) return true;
  const tags = shapes.map(tagsOf);
  return [...(tags[0]?.keys() ?? [])].some((name) => distinct(tags.map((tag) => tag.get(name))));
}
