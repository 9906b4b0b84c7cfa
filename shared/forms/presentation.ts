// Which control, and which variant of a union, shows a value.
import { memberOf } from '../json/tree';
import { identity, isNumberText, itemsOf, membersOf, objectDraft, stringOf, withMember, type Draft } from './draft';
import { constantOf, namesOf, type Field, type Option, type Shape, type UnionShape, type Variant } from './field';
import { bareObject } from './initial';

/** Whether the control for `shape` can show `value` faithfully. What it cannot is edited as JSON. */
function canShow(shape: Shape, value: Draft | undefined): boolean {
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
function checkboxOptions(shape: Shape, items: Draft[]) {
  const item = shape.kind === 'list' && shape.positions.length === 0 ? shape.rest().shape : undefined;
  if (item?.kind !== 'choice' || item.options.length > MAX_CHECKBOXES) return undefined;
  const unused = new Set(item.options.map(({ id }) => id));
  return items.every((value) => unused.delete(identity(value))) ? item.options : undefined;
}

function suits({ field, tags }: Variant, value: Draft | undefined): boolean {
  const tagsAgree = tags.every(([name, { id }]) => {
    const member = memberOf(value, name);
    return member && identity(member) === id;
  });
  return canShow(field.shape, value) && (value?.type !== 'object' || tagsAgree);
}

function likeness({ field }: Variant, value: Draft): number {
  const { shape } = field;
  if (shape.kind === 'json') return -2;
  if (shape.kind === 'choice') return shape.options.some(({ id }) => id === identity(value)) ? 1 : -1;
  if (shape.kind === 'number') return value.type !== 'number' || (shape.integer && /[.e]/i.test(value.text)) ? -1 : 0;
  const names = new Set(namesOf(field));
  return membersOf(value).filter(([name]) => names.has(name)).length;
}

/** The variant to draw: the one that the person `picked` while it suits the value, or else the most alike. */
export function variantFor({ variants }: UnionShape, value: Draft | undefined, picked?: Variant): Variant | undefined {
  if (picked && variants.includes(picked) && suits(picked, value)) return picked;
  if (!value || value.type === 'null') return variants[0]?.field.shape.kind === 'object' ? undefined : variants[0];
  const scored = variants.filter((variant) => suits(variant, value)).map((v) => [v, likeness(v, value)] as const);
  return scored.sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** The value after a switch of variant: the new tag is set, and what only the old variant declared is dropped. */
export function switchVariant(value: Draft | undefined, from: Variant | undefined, to: Variant): Draft | undefined {
  if (to.field.shape.kind !== 'object') return constantOf(to.field)?.value;
  const order = namesOf(to.field);
  const dropped = new Set(from ? namesOf(from.field).filter((name) => !order.includes(name)) : []);
  for (const [name] of from?.tags ?? []) dropped.add(name);
  let members = membersOf(value).filter(([name]) => !dropped.has(name));
  for (const [name, member] of membersOf(bareObject(to.field)))
    if (!members.some(([kept]) => kept === name)) members = withMember(members, name, member, order);
  for (const [name, tag] of to.tags) members = withMember(members, name, tag.value, order);
  return objectDraft(members);
}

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
