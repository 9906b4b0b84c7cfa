// Finds values inside valid JSON text without parsing them, so digits, key order and duplicate keys survive.
// Nothing here recurses, so depth costs no stack.

import { asString, tryParse } from './value';

export interface Span {
  start: number;
  end: number;
}

/** A member of an object, or an item of an array under its index. */
export interface ChildSpan extends Span {
  key: string | number;
  /** Where the member's key begins. For an item, the same as `start`. */
  keyStart: number;
}

export type JsonPath = readonly (string | number)[];

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const SPACE = 0x20;

export const opens = (code: number): boolean => code === 0x7b || code === 0x5b;
export const closes = (code: number): boolean => code === 0x7d || code === 0x5d;

export function skipSpace(text: string, from: number): number {
  let at = from;
  while (text.charCodeAt(at) <= SPACE) at++;
  return at;
}

/** The position after the string whose opening quote is at `start`. */
export function stringEnd(text: string, start: number): number {
  let quote = start;
  for (;;) {
    quote = text.indexOf('"', quote + 1);
    if (quote < 0) return text.length;
    let before = quote - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((quote - before) % 2 === 1) return quote + 1;
  }
}

/** The position after the value that begins at `start`. */
export function valueEnd(text: string, start: number): number {
  const first = text.charCodeAt(start);
  if (first === QUOTE) return stringEnd(text, start);
  let at = start + 1;
  if (!opens(first)) {
    for (let code = text.charCodeAt(at); code > SPACE && code !== COMMA && !closes(code);) code = text.charCodeAt(++at);
    return at;
  }
  for (let depth = 1; depth > 0 && at < text.length;) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      at = stringEnd(text, at);
      continue;
    }
    if (opens(code)) depth++;
    else if (closes(code)) depth--;
    at++;
  }
  return at;
}

export function decodeString(token: string): string {
  return token.includes('\\') ? (JSON.parse(token) as string) : token.slice(1, -1);
}

/** The children of the object or array that begins at `start`; none for any other value. */
export function* childSpans(text: string, start = skipSpace(text, 0)): Generator<ChildSpan> {
  if (!opens(text.charCodeAt(start))) return;
  const hasKeys = text[start] === '{';
  let at = skipSpace(text, start + 1);
  for (let index = 0; at < text.length && !closes(text.charCodeAt(at)); index++) {
    const keyStart = at;
    let key: string | number = index;
    if (hasKeys) {
      const keyEnd = stringEnd(text, at);
      key = decodeString(text.slice(at, keyEnd));
      at = skipSpace(text, skipSpace(text, keyEnd) + 1);
    }
    const end = valueEnd(text, at);
    yield { key, keyStart, start: at, end };
    at = skipSpace(text, end);
    if (text.charCodeAt(at) === COMMA) at = skipSpace(text, at + 1);
  }
}

/** Of duplicate keys the last one counts, as in `JSON.parse`. It is called so often that it makes no string of a key. */
function memberSpan(text: string, start: number, key: string): Span | undefined {
  let found: Span | undefined;
  for (let at = skipSpace(text, start + 1); at < text.length && !closes(text.charCodeAt(at));) {
    const keyEnd = stringEnd(text, at);
    const valueStart = skipSpace(text, skipSpace(text, keyEnd) + 1);
    const end = valueEnd(text, valueStart);
    if (spells(text, at, keyEnd, key)) found = { start: valueStart, end };
    at = skipSpace(text, end);
    if (text.charCodeAt(at) === COMMA) at = skipSpace(text, at + 1);
  }
  return found;
}

/** Whether the string token from `start` to `end` means `key`. */
function spells(text: string, start: number, end: number, key: string): boolean {
  for (let at = start + 1; at < end - 1; at++) {
    const code = text.charCodeAt(at);
    if (code === BACKSLASH) return decodeString(text.slice(start, end)) === key;
    if (code !== key.charCodeAt(at - start - 1)) return false;
  }
  return end - start - 2 === key.length;
}

function itemSpan(text: string, start: number, index: number): Span | undefined {
  for (const child of childSpans(text, start)) if (child.key === index) return child;
  return undefined;
}

export function spanAt(text: string, path: JsonPath): Span | undefined {
  let span: Span | undefined = { start: skipSpace(text, 0), end: text.trimEnd().length };
  for (const step of path) {
    if (typeof step === 'number') span = itemSpan(text, span.start, step);
    else span = text[span.start] === '{' ? memberSpan(text, span.start, step) : undefined;
    if (!span) return undefined;
  }
  return span;
}

export function textAt(text: string, ...path: JsonPath): string | undefined {
  const span = spanAt(text, path);
  return span && text.slice(span.start, span.end);
}

/** The key and text of each child of the value at `path`. */
export function entriesAt(text: string, ...path: JsonPath): [key: string | number, text: string][] {
  const span = spanAt(text, path);
  return span ? Array.from(childSpans(text, span.start), ({ key, start, end }) => [key, text.slice(start, end)]) : [];
}

export const membersExcept = (text: string, keys: string[], ...path: JsonPath): [key: string, text: string][] =>
  entriesAt(text, ...path).flatMap(([key, value]) => (keys.includes(String(key)) ? [] : [[String(key), value]]));

export function itemsAt(text: string, ...path: JsonPath): string[] {
  const span = spanAt(text, path);
  if (!span || text[span.start] !== '[') return [];
  return Array.from(childSpans(text, span.start), ({ start, end }) => text.slice(start, end));
}

/** The string at `path`, decoded, if it is one. */
export const stringAt = (text: string, ...path: JsonPath): string | undefined =>
  asString(tryParse(textAt(text, ...path) ?? ''));

/** Every number in the text, outside its strings. */
export function* numbersIn(text: string): Generator<Span & { token: string }> {
  const tokenStart = /["\d-]/g;
  for (let match; (match = tokenStart.exec(text));) {
    const [start, end] = [match.index, (tokenStart.lastIndex = valueEnd(text, match.index))];
    if (match[0] !== '"') yield { start, end, token: text.slice(start, end) };
  }
}
