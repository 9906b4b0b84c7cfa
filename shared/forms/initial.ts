import { printTree } from '../json/tree';
import { objectDraft, type Draft, type Member } from './draft';
import { constantOf, type Field } from './field';
import { rootField } from './fields';

/** A schema can require itself, or fan out without end. What is left out is one click away in the form. */
const MAX_DEPTH = 8;
const MAX_FIELDS = 2000;

/** What a field holds once it is there: its constant or default, or an object with what it requires. */
export function startValue(root: Field, { optionalDefaults = false } = {}): Draft | undefined {
  let budget = MAX_FIELDS;
  function start(field: Field, depth: number): Draft | undefined {
    const fallback = field.default?.type === 'null' && depth === 0 ? undefined : field.default;
    const given = constantOf(field)?.value ?? fallback;
    const shape = field.shape.kind === 'union' ? field.shape.common : field.shape;
    if (given || shape?.kind !== 'object' || depth > MAX_DEPTH || (field.nullable && depth > 0)) return given;
    const members = shape.properties.flatMap(({ name, required, field: property }): Member[] => {
      if (!(required || optionalDefaults) || budget-- <= 0) return [];
      const value = required ? start(property(), depth + 1) : property().default;
      return value ? [[name, value]] : [];
    });
    return objectDraft(members);
  }
  return start(root, 0);
}

/** An object with only what it requires. The field's default may belong to another variant, so it is passed over. */
export const bareObject = (field: Field): Draft => startValue({ ...field, default: undefined }) ?? objectDraft([]);

/** What an untouched form sends. `optionalDefaults` also fills in optional fields, as elicitation asks. */
export function initialValue(schemaText: string, options?: { optionalDefaults?: boolean }): string {
  const value = startValue(rootField(schemaText), options);
  return value ? printTree(value) : '{}';
}
