import { clip } from '../format';
import { namesOf, propertiesOf, type Field, type Variant } from './field';
import { optionsOf } from './options';
import { first, flatten } from './schema-node';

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
    case 'choice': {
      const labels = shape.options.slice(0, 9).map(({ label }) => label);
      return clip(labels.join(' | '), 30);
    }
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
