import { arrayText, objectText, quote } from '../json/edit';
import { printTree } from '../json/tree';
import type { Field } from './field';

const MAX_DEPTH = 8;
const MAX_FIELDS = 1000;
const MAX_VALUES = 20_000;

/**
 * A small schema with the same names, types and choices, for the JSON view's completion. The editor's worker has no time
 * limit, so it is given no pattern, reference or deep nesting.
 */
export function completionSchema(root: Field): string {
  let fields = MAX_FIELDS;
  let values = MAX_VALUES;

  function keywords({ shape, nullable }: Field, inner: (field: () => Field) => string): Record<string, string> {
    const type = (name: string) => (nullable ? `["${name}","null"]` : quote(name));
    switch (shape.kind) {
      case 'text':
        return { type: type('string') };
      case 'number':
      case 'boolean':
        return { type: type(shape.kind) };
      case 'choice':
        if ((values -= shape.options.length) < 0) return {};
        return { enum: arrayText([...shape.options.map(({ id }) => id), ...(nullable ? ['null'] : [])]) };
      case 'object': {
        const properties = objectText(shape.properties.map(({ name, field }) => [name, inner(field)]));
        return { type: type('object'), properties, ...(shape.open && { additionalProperties: inner(shape.rest) }) };
      }
      case 'list':
        return { type: type('array'), items: shape.positions.length > 0 ? '{}' : inner(shape.rest) };
      case 'union': {
        const variants = shape.variants.map(({ field }) => inner(() => field));
        return { anyOf: arrayText(nullable ? [...variants, '{"type":"null"}'] : variants) };
      }
      case 'json':
        return {};
    }
  }

  function schemaOf(field: Field, depth: number): string {
    const inner = (child: () => Field) => (depth < MAX_DEPTH && fields-- > 0 ? schemaOf(child(), depth + 1) : '{}');
    return objectText({
      ...keywords(field, inner),
      description: field.description ? quote(field.description) : undefined,
      default: field.default && !field.default.fault ? printTree(field.default) : undefined,
    });
  }

  return schemaOf(root, 0);
}
