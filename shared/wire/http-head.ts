export type Header = [name: string, value: string];

export interface HttpHead {
  /** The request line or the status line. */
  startLine: string;
  headers: Header[];
}

/** Interim (1xx) heads may come first in `text`; the last head is the one that counts. */
export function parseHead(text: string): HttpHead {
  const lines = text.split('\n').map((line) => (line.endsWith('\r') ? line.slice(0, -1) : line));
  while (lines.at(-1) === '') lines.pop();
  const start = lines.lastIndexOf('') + 1;
  const headers = lines.slice(start + 1).map((line): Header => {
    const colon = line.indexOf(':');
    return colon < 0 ? [line, ''] : [line.slice(0, colon), line.slice(colon + 1).trim()];
  });
  return { startLine: lines[start] ?? '', headers };
}

export const statusOf = ({ startLine }: HttpHead): number => Number(/^HTTP\/\S+ (\d{3})/.exec(startLine)?.[1] ?? 0);

export function headerValue(headers: readonly Header[], name: string): string | undefined {
  const wanted = name.toLowerCase();
  return headers.find(([candidate]) => candidate.length === wanted.length && candidate.toLowerCase() === wanted)?.[1];
}

/** For a header that may be repeated. `name` is in lower case. */
export const headerValues = (headers: readonly Header[], name: string): string[] =>
  headers.flatMap(([candidate, value]) => (candidate.toLowerCase() === name ? [value] : []));

/** The items of a header that is a list, in lower case. */
export const headerItems = (headers: readonly Header[], name: string): string[] =>
  headerValues(headers, name).flatMap((value) => value.split(',').map((item) => item.trim().toLowerCase()));

export const mediaTypeOf = (headers: readonly Header[]): string =>
  (headerValue(headers, 'content-type') ?? '').replace(/;.*/, '').trim().toLowerCase();

/** `overrides` replace the headers of the same name in `base`, and may repeat a name. */
export const overrideHeaders = (base: readonly Header[], overrides: readonly Header[]): Header[] => [
  ...base.filter(([name]) => headerValue(overrides, name) === undefined),
  ...overrides,
];

/** RFC 9110, section 5.6.2. */
export const isHeaderToken = (name: string): boolean => /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/.test(name);

/** Reads `Name: value` as a person types it. */
export function parseHeaderLine(line: string): Header {
  const colon = line.indexOf(':');
  const name = line.slice(0, Math.max(colon, 0)).trim();
  if (!isHeaderToken(name)) throw new Error(`A header is written "Name: value", with no spaces in the name.`);
  return [name, line.slice(colon + 1).trim()];
}
