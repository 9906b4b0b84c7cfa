// Builds and edits JSON as text, so that whatever is not touched keeps its exact bytes.
import { childSpans, spanAt, type JsonPath } from './spans';

export const quote = (text: string): string => JSON.stringify(text);

/** An object from members that are already JSON text. Those that are `undefined` are left out. */
export function objectText(members: Record<string, string | undefined> | [string, string | undefined][]): string {
  const entries = Array.isArray(members) ? members : Object.entries(members);
  const written: string[] = [];
  for (const [key, text] of entries) if (text !== undefined) written.push(`${quote(key)}:${text}`);
  return `{${written.join(',')}}`;
}

export const arrayText = (items: readonly string[]): string => `[${items.join(',')}]`;

/** Sets the value at `path`, adding missing objects. Changes nothing where the path runs into a non-object. */
export function withValue(text: string, path: JsonPath, value: string): string {
  const span = spanAt(text, path);
  if (span) return text.slice(0, span.start) + value + text.slice(span.end);
  const key = path.at(-1);
  if (typeof key !== 'string') return text;
  const parentPath = path.slice(0, -1);
  const parent = spanAt(text, parentPath);
  if (!parent) return withValue(text, parentPath, objectText([[key, value]]));
  if (text[parent.start] !== '{') return text;
  const head = text.slice(0, parent.end - 1).trimEnd();
  const comma = head.length === parent.start + 1 ? '' : ',';
  return `${head}${comma}${quote(key)}:${value}${text.slice(head.length)}`;
}

export const withDefault = (text: string, path: JsonPath, value: string): string =>
  spanAt(text, path) ? text : withValue(text, path, value);

export function withoutValue(text: string, path: JsonPath): string {
  const parent = spanAt(text, path.slice(0, -1));
  if (!parent) return text;
  const children = [...childSpans(text, parent.start)];
  const kept = children.filter(({ key }) => key !== path.at(-1));
  if (kept.length === children.length) return text;
  const inner = kept.map(({ keyStart, end }) => text.slice(keyStart, end)).join(',');
  return text.slice(0, parent.start + 1) + inner + text.slice(parent.end - 1);
}
