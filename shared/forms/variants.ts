import { clip } from '../format';
import { memberOf } from '../json/tree';
import { identity, membersOf, objectDraft, withMember, type Draft } from './draft';
import { constantOf, type Field, type Property, type UnionShape, type Variant } from './field';
import { bareObject } from './initial-draft';
import { optionsOf } from './options';
import { first, flatten } from './schema-node';
import { canShow } from './shows';

const propertiesOf = ({ shape }: Field): Property[] => (shape.kind === 'object' ? shape.properties : []);
const namesOf = (field: Field): string[] => propertiesOf(field).map(({ name }) => name);

/** Read from the schemas: building the fields of every variant would unfold a recursive union for ever. */
function tagsOf(field: Field): Variant['tags'] {
  return propertiesOf(field).flatMap(({ name, schemas }) => {
    const parts = flatten(schemas);
    const isConstant = first(parts, 'const') ?? first(parts, 'enum')?.children.size === 1;
    const [constant] = (isConstant && optionsOf(parts)) || [];
    return constant ? [[name, constant]] : [];
  });
}

function typeLabel(field: Field): string {
  const { shape } = field;
  switch (shape.kind) {
    case 'text':
      return shape.format ?? 'string';
    case 'number':
      return shape.integer ? 'integer' : 'number';
    case 'choice':
      return clip(
        shape.options
          .slice(0, 9)
          .map(({ label }) => label)
          .join(' | '),
        30,
      );
    case 'object':
      return shape.properties.length > 0 ? `{ ${clip(namesOf(field).join(', '), 40)} }` : 'object';
    case 'json':
      return 'any JSON';
    default:
      return shape.kind;
  }
}

export function variantsOf(candidates: { field: Field; title?: string }[]): Variant[] {
  const tagged = candidates.map((candidate) => ({ ...candidate, tags: tagsOf(candidate.field) }));
  const isShared = ([name, { id }]: Variant['tags'][number]) =>
    tagged.every(({ tags }) => tags.some(([other, option]) => other === name && option.id === id));
  const uses = new Map<string, number>();
  return tagged.map(({ field, title, tags: constants }) => {
    const tags = constants.filter((tag) => !isShared(tag));
    const label = tags[0]?.[1].label ?? title ?? typeLabel(field);
    const use = (uses.get(label) ?? 0) + 1;
    uses.set(label, use);
    return { field, tags, label: use > 1 ? `${label} (${use})` : label };
  });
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
