import type { Draft } from './draft';
import type { Parts } from './schema-node';

export interface Option {
  label: string;
  value: Draft;
  /** The value's `identity`. */
  id: string;
}

export interface Property {
  name: string;
  required: boolean;
  schemas: Parts;
  field: () => Field;
}

export interface ObjectShape {
  kind: 'object';
  properties: Property[];
  /** For members that `properties` does not name. */
  rest: () => Field;
  /** The schema invites such members. */
  open: boolean;
  /** The shape with the conditional parts that `value` calls for. */
  given: (value: Draft | undefined) => ObjectShape;
}

export interface ListShape {
  kind: 'list';
  /** The fixed positions of a tuple. */
  positions: (() => Field)[];
  rest: () => Field;
  /** Items may follow the positions. */
  open: boolean;
}

export interface ChoiceShape {
  kind: 'choice';
  options: Option[];
}

export interface Variant {
  label: string;
  field: Field;
  /** The constant properties that tell this variant from the others. */
  tags: [name: string, value: Option][];
}

export interface UnionShape {
  kind: 'union';
  variants: Variant[];
  /** The properties that apply whichever variant is chosen. */
  common?: ObjectShape;
}

export type Shape =
  | { kind: 'text'; format?: string }
  | { kind: 'number'; integer: boolean }
  | { kind: 'boolean' }
  | { kind: 'json' }
  | ChoiceShape
  | ObjectShape
  | ListShape
  | UnionShape;

/** What a form needs to know about one value. Children are functions, so a recursive schema unfolds only on demand. */
export interface Field {
  shape: Shape;
  parts: Parts;
  nullable: boolean;
  title?: string;
  description?: string;
  default?: Draft;
}

/** The only value that the field allows. */
export const constantOf = ({ shape }: Field): Option | undefined =>
  shape.kind === 'choice' && shape.options.length === 1 ? shape.options[0] : undefined;

export const propertiesOf = ({ shape }: Field): Property[] => (shape.kind === 'object' ? shape.properties : []);
export const namesOf = (field: Field): string[] => propertiesOf(field).map(({ name }) => name);
