import type { SchemaProblem } from '#shared/schema/validation';
import { clip } from '#shared/format';
import { stringOf, type Draft } from '#shared/forms/draft';
import type { Field, Shape } from '#shared/forms/field';
import { printTree } from '#shared/json/tree';

export type Complete = (name: string, typed: string) => Promise<string[]>;

/** Where a value is in the form. */
export interface Place {
  pointer: string;
  /** The accessible name: the names on the way to the value. */
  label: string;
  depth: number;
  /** How many rows inside the value are drawn before any has scrolled into view. */
  room: number;
  /** Those at or below `pointer`. */
  problems: SchemaProblem[];
}

export type ControlProps<Kind extends Shape['kind'] = Shape['kind']> = Control<Extract<Shape, { kind: Kind }>>;

interface Control<OfShape> extends Place {
  shape: OfShape;
  value: Draft | undefined;
  onChange: (value: Draft | undefined) => void;
  id: string;
  field: Field;
  required: boolean;
  suggest?: (typed: string) => Promise<string[]>;
}

export function stateOf(value: Draft | undefined): 'absent' | 'null' | 'empty' | 'set' {
  if (!value) return 'absent';
  if (value.typed !== undefined) return 'set';
  if (value.type === 'null') return 'null';
  const content = value.type === 'object' ? value.members : value.type === 'array' ? value.items : stringOf(value);
  return content?.length === 0 ? 'empty' : 'set';
}

const EMPTY_WORDS: Record<string, string> = {
  string: '"" empty string',
  array: '[] empty list',
  object: '{} empty object',
};

/** What a control says while it has no content. A default that would read as another state is left to the hint. */
export function placeholderOf({ value, field, required }: ControlProps): string {
  const state = stateOf(value);
  if (value) return state === 'null' ? 'null' : state === 'empty' ? (EMPTY_WORDS[value.type] ?? '') : '';
  if (required) return 'required';
  if (!field.default || stateOf(field.default) !== 'set') return 'not set';
  return clip(stringOf(field.default) ?? printTree(field.default), 100);
}

/** The attributes that every control has. */
export const controlAttributes = ({ id, label, value, required, problems }: ControlProps) => ({
  id,
  'aria-label': label,
  'aria-required': required,
  'aria-invalid': problems.length > 0 || value?.fault !== undefined,
  'aria-describedby': `${id}-notes`,
  'data-state': stateOf(value),
});
