import { itemsAt } from '../json/spans';
import { printTree } from '../json/tree';
import { asArray, dig, tryParse } from '../json/value';
import { remembered } from '../remembered';
import { identity, readDraft, stringOf, type Draft } from './draft';
import type { Option } from './field';
import { first, flatten, type Parts, type SchemaNode } from './schema-node';

export function optionOf(value: Draft, title?: string): Option {
  return { value, id: identity(value), label: title || stringOf(value) || printTree(value) };
}

/** A string that needs no escape. It holds little, since an enum may have 100,000. */
class Word implements Option {
  constructor(
    private readonly word: string,
    readonly label = word,
  ) {}

  get id(): string {
    return `"${this.word}"`;
  }

  get value(): Draft {
    return { type: 'string', text: this.id };
  }
}

/** Lists that have no repeats, and no label that could be mistaken. */
const unambiguous = new WeakSet<Option[]>();

const areDistinct = (texts: unknown[]): texts is string[] =>
  texts.every((text) => typeof text === 'string' && text !== 'null' && text !== '') &&
  new Set(texts).size === texts.length;

/** The quick way for the usual list, of different plain strings. `branches` says that each is a `const` with a title. */
function wordsIn(list: string, { branches = false } = {}): Option[] | undefined {
  const items = list.includes('\\') ? [] : asArray(tryParse(list));
  const values = branches ? items.map((item) => dig(item, 'const')) : items;
  if (values.length === 0 || !areDistinct(values)) return undefined;
  const titles = branches ? items.map((item) => dig(item, 'title')) : undefined;
  if (titles && !areDistinct(titles)) return undefined;
  const words = values.map((value, at) => new Word(value, titles?.[at]));
  unambiguous.add(words);
  return words;
}

/** Many fields can share one long enum through `$ref`, which is then read once. */
const listed = remembered((part: SchemaNode): Option[] | undefined => {
  const constant = part.get('const');
  if (constant) return [optionOf(readDraft(constant.text))];
  const titles = part.get('enumNames')?.strings;
  const values = part.get('enum')?.text;
  if (values)
    return (!titles && wordsIn(values)) || itemsAt(values).map((text, at) => optionOf(readDraft(text), titles?.[at]));
  // A union of constants is how a schema gives each value a title.
  const union = part.get('oneOf') ?? part.get('anyOf');
  const words = union && wordsIn(union.text, { branches: true });
  if (words) return words;
  const options: Option[] = [];
  for (const branch of union?.items ?? []) {
    const parts = flatten([branch]);
    const value = first(parts, 'const');
    if (!value) return undefined;
    options.push(optionOf(readDraft(value.text), first(parts, 'title')?.string));
  }
  return options.length > 0 ? options : undefined;
}, new WeakMap());

/** The values that all of `parts` allow, if any of them lists its values. */
export function optionsOf(parts: Parts): Option[] | undefined {
  const [options, ...others] = parts.map(listed).filter((list) => list !== undefined);
  if (others.length === 0) return options;
  const allowed = others.map((list) => new Set(list.map(({ id }) => id)));
  return options?.filter(({ id }) => allowed.every((ids) => ids.has(id)));
}

/** Drops repeats, and spells out as JSON the labels that would read alike, such as those of `1` and `"1"`. */
export const distinct = remembered((options: Option[]): Option[] => {
  if (unambiguous.has(options)) return options;
  const unique = [...new Map(options.map((option) => [option.id, option])).values()];
  const uses = new Map([['null', unique.some(({ id }) => id === 'null') ? 0 : 1]]);
  for (const { label } of unique) uses.set(label, (uses.get(label) ?? 0) + 1);
  return unique.map((option) => (uses.get(option.label) === 1 ? option : optionOf(option.value, option.id)));
}, new WeakMap());
