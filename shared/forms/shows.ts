import { identity, isNumberText, stringOf, type Draft } from './draft';
import type { Shape } from './field';

/** Whether the control for `shape` can show `value` faithfully. What it cannot is edited as JSON. */
export function canShow(shape: Shape, value: Draft | undefined): boolean {
  if (value?.typed !== undefined) return shape.kind === 'json';
  if (!value || value.type === 'null') return true;
  const text = stringOf(value);
  switch (shape.kind) {
    case 'text':
      // A text box turns a carriage return into a line feed.
      return text !== undefined && !text.includes('\r');
    case 'number':
      return value.type === 'number' || (text !== undefined && /^\S(.*\S)?$/.test(text) && !isNumberText(text));
    case 'boolean':
    case 'object':
      return value.type === shape.kind;
    case 'list':
      return value.type === 'array';
    case 'choice': {
      const id = identity(value);
      return text !== undefined || shape.options.some((option) => option.id === id);
    }
    case 'union':
      return shape.variants.some((variant) => canShow(variant.field.shape, value));
    case 'json':
      return true;
  }
}

/** An object that declares nothing about its members is quicker to write as JSON than row by row. */
export const isFreeForm = (shape: Shape): boolean =>
  shape.kind === 'object' && shape.given(undefined).properties.length === 0 && shape.rest().shape.kind === 'json';

const MAX_CHECKBOXES = 24;

/** The options of a list that is drawn as check boxes, which cannot show repeats or strangers. */
export function checkboxOptions(shape: Shape, items: Draft[]) {
  const item = shape.kind === 'list' && shape.positions.length === 0 ? shape.rest().shape : undefined;
  if (item?.kind !== 'choice' || item.options.length > MAX_CHECKBOXES) return undefined;
  const unused = new Set(item.options.map(({ id }) => id));
  return items.every((value) => unused.delete(identity(value))) ? item.options : undefined;
}
