import { itemsOf, membersOf, type Draft } from './draft';
import type { Field, Option, Shape, Variant } from './field';
import { canShow, checkboxOptions, isFreeForm } from './shows';
import { variantFor } from './variants';

/** Deeper rows would have no room for their indentation. */
const MAX_DEPTH = 12;

const AS_JSON: Shape = { kind: 'json' };

export interface Presentation {
  /** The field, or that of its variant. */
  field: Field;
  /** A `union` here has no variant chosen yet. */
  shape: Shape;
  variant?: Variant;
  checkboxes?: Option[];
}

/** Picks the control for a value. Whatever it picks shows all of the value. */
export function present(declared: Field, value: Draft | undefined, depth: number, picked?: Variant): Presentation {
  const variant = declared.shape.kind === 'union' ? variantFor(declared.shape, value, picked) : undefined;
  const field = variant?.field ?? declared;
  const shape = (field.shape.kind === 'union' && field.shape.common) || field.shape;
  const isUnchosen = !value || value.type === 'null' || (value.type === 'object' && membersOf(value).length === 0);
  const isShown = canShow(shape, value) && (shape.kind !== 'union' || isUnchosen);
  if (!isShown || depth > MAX_DEPTH || (depth > 0 && isFreeForm(shape))) return { field, variant, shape: AS_JSON };
  return { field, variant, shape, checkboxes: checkboxOptions(shape, itemsOf(value)) };
}
