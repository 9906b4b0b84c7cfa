// Rewrites `$ref`, `allOf`, `anyOf` and `oneOf` as a list of alternatives, in each of which all parts must hold.
import { itemsOf, stringOf, type JsonNode } from '../json/tree';
import { isLiteral, TooComplexError, type SchemaDocument } from './document';

export type SchemaParts = JsonNode[];

const MAX_DEPTH = 100;

function combine(document: SchemaDocument, factors: SchemaParts[][]): SchemaParts[] {
  return factors.reduce<SchemaParts[]>(
    (product, factor) =>
      product.flatMap((left) =>
        factor.map((right) => {
          document.spend(1 + left.length + right.length);
          return [...new Set([...left, ...right])];
        }),
      ),
    [[]],
  );
}

function expand(document: SchemaDocument, schema: JsonNode, depth: number): SchemaParts[] {
  document.spend();
  if (depth > MAX_DEPTH) throw new TooComplexError();
  if (schema.type === 'boolean') return isLiteral(schema, true) ? [[]] : [];
  const keywords = document.members(schema);
  const inner = (node: JsonNode) => expand(document, node, depth + 1);
  const target = document.resolve(stringOf(keywords.get('$ref')));
  const factors = [...itemsOf(keywords.get('allOf')), ...(target ? [target] : [])].map(inner);
  for (const union of [keywords.get('anyOf'), keywords.get('oneOf')]) {
    if (union?.type === 'array') factors.push(union.items.flatMap(inner));
  }
  return factors.length === 0 ? [[schema]] : combine(document, [[[schema]], ...factors]);
}

/** The ways to satisfy all of `schemas`. `oneOf` is read as `anyOf` here. */
export const alternativesOf = (document: SchemaDocument, schemas: JsonNode[]): SchemaParts[] =>
  combine(
    document,
    schemas.map((schema) => expand(document, schema, 0)),
  );
