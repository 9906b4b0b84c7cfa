import { decodeString, entriesAt } from '../json/spans';
import { typeOfText } from '../json/tree';
import { fragmentPointer, pointerSteps } from '../schema/pointer';

/** A place in a schema's text. It is split only when read, so depth costs nothing and numbers keep their digits. */
export class SchemaNode {
  #children?: Map<string, SchemaNode>;
  readonly text: string;
  readonly root: SchemaNode;

  constructor(text: string, root?: SchemaNode) {
    this.text = text;
    this.root = root ?? this;
  }

  get children(): Map<string, SchemaNode> {
    return (this.#children ??= new Map(
      entriesAt(this.text).map(([key, text]) => [String(key), new SchemaNode(text, this.root)]),
    ));
  }

  get(key: string): SchemaNode | undefined {
    return this.children.get(key);
  }

  get isList(): boolean {
    return typeOfText(this.text) === 'array';
  }

  get items(): SchemaNode[] {
    return this.isList ? [...this.children.values()] : [];
  }

  get string(): string | undefined {
    return typeOfText(this.text) === 'string' ? decodeString(this.text) : undefined;
  }

  /** Of a list of strings, or of one string. */
  get strings(): string[] {
    return (this.isList ? this.items : [this]).flatMap((item) => item.string ?? []);
  }
}

/** Finds pointers, and the anchors and ids of the root and its definitions. Nothing is ever fetched. */
function resolve(root: SchemaNode, reference: string): SchemaNode | undefined {
  const [uri = '', fragment = ''] = reference.split('#');
  const named = (name: string, ...keywords: string[]) =>
    [root, ...['$defs', 'definitions'].flatMap((key) => [...(root.get(key)?.children.values() ?? [])])].find((node) =>
      keywords.some((keyword) => node.get(keyword)?.string?.replace(/^#/, '') === name),
    );
  if (fragment && !fragment.startsWith('/')) return named(fragment, '$anchor', '$dynamicAnchor', '$id');
  return pointerSteps(fragmentPointer(`#${fragment}`)).reduce<SchemaNode | undefined>(
    (node, step) => node?.get(step),
    uri ? named(uri, '$id') : root,
  );
}

/** Schemas that all apply to one value. */
export type Parts = readonly SchemaNode[];

const MAX_PARTS = 500;

/** `schemas` and what they take in through `$ref` and `allOf`, each once, so that cycles and fan-outs end. */
export function flatten(schemas: Parts): Parts {
  const parts = new Set<SchemaNode>();
  const waiting = schemas.toReversed();
  for (let part; parts.size < MAX_PARTS && (part = waiting.pop());) {
    if (parts.has(part)) continue;
    parts.add(part);
    waiting.push(...(part.get('allOf')?.items.slice(0, MAX_PARTS).reverse() ?? []));
    const reference = (part.get('$ref') ?? part.get('$dynamicRef') ?? part.get('$recursiveRef'))?.string;
    const target = reference !== undefined && resolve(part.root, reference);
    if (target) waiting.push(target);
  }
  return [...parts];
}

export const every = (parts: Parts, keyword: string): SchemaNode[] => parts.flatMap((part) => part.get(keyword) ?? []);

export const first = (parts: Parts, keyword: string): SchemaNode | undefined =>
  parts.find((part) => part.get(keyword))?.get(keyword);
