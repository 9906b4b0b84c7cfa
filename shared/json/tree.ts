// A parsed form of JSON that loses nothing: scalars keep their text, objects their order and duplicate keys.
import { limits } from '../limits';
import { arrayText, objectText } from './edit';
import { closes, decodeString, opens, skipSpace, stringEnd, valueEnd } from './spans';

export type ScalarType = 'string' | 'number' | 'boolean' | 'null';
export type JsonType = ScalarType | 'object' | 'array';

export type JsonNode =
  | { type: 'object'; members: [key: string, value: JsonNode][] }
  | { type: 'array'; items: JsonNode[] }
  /** `text` is the token as written, so a string's has its quotes. */
  | { type: ScalarType; text: string };

const TYPE_BY_FIRST_CHAR: Record<string, JsonType> = {
  '{': 'object',
  '[': 'array',
  '"': 'string',
  t: 'boolean',
  f: 'boolean',
  n: 'null',
};

export const typeOfText = (text: string, start = skipSpace(text, 0)): JsonType =>
  TYPE_BY_FIRST_CHAR[text.charAt(start)] ?? 'number';

export class NestingError extends Error {
  constructor() {
    super(`The value is nested more than ${limits.nesting} levels deep.`);
  }
}

/** `text` must be valid JSON. Throws a `NestingError` past the limit. */
export function parseTree(text: string): JsonNode {
  let at = 0;
  const read = (depth: number): JsonNode => {
    const start = skipSpace(text, at);
    const type = typeOfText(text, start);
    if (!opens(text.charCodeAt(start))) {
      at = valueEnd(text, start);
      return { type: type as ScalarType, text: text.slice(start, at) };
    }
    if (depth >= limits.nesting) throw new NestingError();
    const node: JsonNode = type === 'object' ? { type, members: [] } : { type: 'array', items: [] };
    for (at = skipSpace(text, start + 1); at < text.length && !closes(text.charCodeAt(at));) {
      if (node.type === 'object') {
        const keyEnd = stringEnd(text, at);
        const key = decodeString(text.slice(at, keyEnd));
        at = skipSpace(text, keyEnd) + 1;
        node.members.push([key, read(depth + 1)]);
      } else node.items.push(read(depth + 1));
      at = skipSpace(text, at);
      if (text[at] === ',') at = skipSpace(text, at + 1);
    }
    at++;
    return node;
  };
  return read(0);
}

export function printTree(node: JsonNode): string {
  if (node.type === 'object') return objectText(node.members.map(([key, value]) => [key, printTree(value)]));
  return node.type === 'array' ? arrayText(node.items.map(printTree)) : node.text;
}

/** Of duplicate keys the last one counts, as in `JSON.parse`. */
export const memberOf = (node: JsonNode | undefined, key: string): JsonNode | undefined =>
  node?.type === 'object' ? node.members.findLast(([name]) => name === key)?.[1] : undefined;

export const stringOf = (node: JsonNode | undefined): string | undefined =>
  node?.type === 'string' ? decodeString(node.text) : undefined;

export const itemsOf = (node: JsonNode | undefined): JsonNode[] => (node?.type === 'array' ? node.items : []);
