import { canonicalText } from './canonical';
import { itemsOf, memberOf, stringOf, type JsonNode } from '../json/tree';
import { remembered } from '../remembered';
import { fragmentPointer, pointerSteps } from '../schema/pointer';

export const membersOf = (node: JsonNode | undefined): Map<string, JsonNode> =>
  new Map(node?.type === 'object' ? node.members : []);

export const isLiteral = (node: JsonNode | undefined, value: boolean): boolean =>
  node?.type === 'boolean' && node.text === String(value);

export class TooComplexError extends Error {}

const MAX_STEPS = 300_000;
const REFERENCES = ['$ref', '$dynamicRef', '$recursiveRef'];
const ANCHORS = ['$id', '$anchor', '$dynamicAnchor'];

/** Whether two lists of schemas are written alike, and refer to nothing that could differ. */
export const areCopies = (left: JsonNode[], right: JsonNode[]): boolean =>
  left.length === right.length && left.every((node, index) => isCopy(node, right[index]));

function isCopy(a: JsonNode, b: JsonNode | undefined): boolean {
  if (a.type === 'array') return b?.type === 'array' && areCopies(a.items, b.items);
  if (a.type !== 'object') return b?.type === a.type && b.text === a.text;
  if (b?.type !== 'object' || a.members.length !== b.members.length) return false;
  return a.members.every(
    ([key, value], at) => key === b.members[at]?.[0] && !REFERENCES.includes(key) && isCopy(value, b.members[at][1]),
  );
}

/** One whole schema: where its references lead, and how much more work it is worth. */
export class SchemaDocument {
  /** Which `oneOf` has branches that exclude each other. Every one of its branches asks. */
  readonly exclusive = new Map<string, boolean>();
  readonly members = remembered((node: JsonNode) => membersOf(node));
  #steps = 0;
  #keywords: Set<string> | undefined;
  readonly #numbers = new Map<JsonNode, number>();

  constructor(readonly root: JsonNode) {}

  spend(steps = 1): void {
    if ((this.#steps += steps) > MAX_STEPS) throw new TooComplexError();
  }

  /** The same for the same nodes, not for equal ones. */
  identify(nodes: JsonNode[]): string {
    for (const node of nodes) if (!this.#numbers.has(node)) this.#numbers.set(node, this.#numbers.size);
    return nodes.map((node) => this.#numbers.get(node)).join();
  }

  /** Whether a schema below the root has this keyword with a string for its value. */
  #nests(keyword: string): boolean {
    if (!this.#keywords) {
      this.#keywords = new Set();
      const queue = [this.root];
      for (const node of queue) {
        for (const item of itemsOf(node)) queue.push(item);
        for (const [key, value] of node.type === 'object' ? node.members : []) {
          if (value.type !== 'string') queue.push(value);
          else if (node !== this.root) this.#keywords.add(key);
        }
      }
    }
    return this.#keywords.has(keyword);
  }

  /** Follows JSON pointers only. A nested `$id` changes what they are relative to, so then none is followed. */
  resolve(reference: string | undefined): JsonNode | undefined {
    if (reference === undefined || !/^#(?:\/|$)/.test(reference) || this.#nests('$id')) return undefined;
    return pointerSteps(fragmentPointer(reference)).reduce<JsonNode | undefined>(
      (node, step) => node && (node.type === 'array' ? node.items[Number(step)] : this.members(node).get(step)),
      this.root,
    );
  }

  /** Equal for schemas that are written alike, along with all that they refer to, apart from their prose. */
  fingerprint(schema: JsonNode): string {
    const reached = new Map([['', schema]]);
    const bare = (node: JsonNode): JsonNode => {
      this.spend();
      if (node.type === 'array') return { type: 'array', items: node.items.map(bare) };
      if (node.type !== 'object') return node;
      for (const reference of REFERENCES.flatMap((keyword) => stringOf(memberOf(node, keyword)) ?? [])) {
        const mayBeLocal = !/^https?:/.test(reference) || ANCHORS.some((anchor) => this.#nests(anchor));
        const target = this.resolve(reference) ?? (mayBeLocal ? this.root : undefined);
        if (target) reached.set(`>${reference}`, target);
      }
      const members = node.members.flatMap(([key, value]): [string, JsonNode][] => {
        if ((key === 'title' || key === 'description') && value.type === 'string') return [];
        return [[key, key === 'const' || key === 'enum' ? keep(value) : bare(value)]];
      });
      return { type: 'object', members };
    };
    // A property may be called "enum", so what is kept whole is still searched for references.
    const keep = (node: JsonNode) => (bare(node), node);
    return Array.from(reached, ([name, node]) => name + canonicalText(bare(node)))
      .sort()
      .join();
  }
}
