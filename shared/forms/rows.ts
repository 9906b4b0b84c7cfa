// The rows that an object or a list is drawn as, and what editing one of them does to the value.
import { itemsOf, listDraft, memberPlaces, membersOf, NULL, objectDraft, stringDraft } from './draft';
import { withMember, withPosition, type Draft } from './draft';
import type { Field, ListShape, ObjectShape } from './field';
import { startValue } from './initial';

export type GroupShape = ObjectShape | ListShape;

export interface FormRow {
  /** Stays the same while other rows are set and unset. */
  key: string;
  /** A `property` or `position` is declared by the schema. An `entry` or `item` is there because the value has it. */
  kind: 'property' | 'position' | 'entry' | 'item';
  name: string;
  /** The index among the value's members or items, or -1. */
  at: number;
  field: () => Field;
  required: boolean;
  value: Draft | undefined;
}

export type RowEdit = { set: Draft | undefined } | { rename: string } | 'remove';

function objectRows(shape: ObjectShape, value: Draft | undefined): FormRow[] {
  const { properties, rest } = shape.given(value);
  const members = membersOf(value);
  const places = memberPlaces(members);
  const rows = properties.map(({ name, required, field }): FormRow => {
    const at = places.get(name) ?? -1;
    return { key: `property ${name}`, kind: 'property', name, at, field, required, value: members[at]?.[1] };
  });
  const declared = new Set(rows.map(({ at }) => at));
  members.forEach(([name, member], at) => {
    if (declared.has(at)) return;
    const key = `entry ${rows.length - properties.length}`;
    rows.push({ key, kind: 'entry', name, at, field: rest, required: false, value: member });
  });
  return rows;
}

function listRows({ positions, rest }: ListShape, value: Draft | undefined): FormRow[] {
  const items = itemsOf(value);
  return Array.from({ length: Math.max(items.length, positions.length) }, (_, at) => ({
    key: `item ${at}`,
    kind: at < positions.length ? 'position' : 'item',
    name: String(at),
    at,
    field: positions[at] ?? rest,
    required: false,
    value: items[at],
  }));
}

export const rowsOf = (shape: GroupShape, value: Draft | undefined): FormRow[] =>
  shape.kind === 'object' ? objectRows(shape, value) : listRows(shape, value);

/** What an item or entry holds when its control is erased: it cannot be absent while its row is there. */
const blank = ({ shape }: Field): Draft =>
  shape.kind === 'text' ? stringDraft('') : shape.kind === 'list' ? listDraft([]) : NULL;

export function withRowEdited(shape: GroupShape, value: Draft | undefined, row: FormRow, edit: RowEdit): Draft {
  const { kind, at, name } = row;
  const [members, items] = [membersOf(value), itemsOf(value)];
  if (edit === 'remove')
    return shape.kind === 'list' ? listDraft(items.toSpliced(at, 1)) : objectDraft(members.toSpliced(at, 1));
  const set = 'set' in edit ? edit.set : row.value;
  if (shape.kind === 'list')
    return listDraft(withPosition(items, at, kind === 'item' ? (set ?? blank(row.field())) : set));
  if (kind === 'property') {
    const order = shape.given(value).properties.map((property) => property.name);
    return objectDraft(withMember(members, name, set, order));
  }
  const renamed = 'rename' in edit || row.value?.renamed;
  const member = { ...(set ?? blank(row.field())), renamed };
  return objectDraft(members.with(at, ['rename' in edit ? edit.rename : name, member]));
}

/** Puts a removed row back in its place, among the rows as they are now. */
export function withRowRestored(
  shape: GroupShape,
  value: Draft | undefined,
  { at, name, value: held = NULL }: FormRow,
): Draft {
  return shape.kind === 'list'
    ? listDraft(itemsOf(value).toSpliced(at, 0, held))
    : objectDraft(membersOf(value).toSpliced(at, 0, [name, held]));
}

export function withRowAdded(shape: GroupShape, value: Draft | undefined): Draft {
  const added = startValue(shape.rest()) ?? blank(shape.rest());
  if (shape.kind === 'object') return objectDraft([...membersOf(value), ['', { ...added, renamed: true }]]);
  const items = itemsOf(value);
  return listDraft(withPosition(items, Math.max(items.length, shape.positions.length), added));
}
