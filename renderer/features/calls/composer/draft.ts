import type { Composition } from '#shared/api/protocol';
import { errorMessage } from '#shared/format';
import { withoutValue } from '#shared/json/edit';
import { prettyJson } from '#shared/json/layout';
import { asObject, asString, dig, tryParse } from '#shared/json/value';
import { parseHeaderLine, type Header } from '#shared/wire/http-head';
import { META } from '#shared/wire/revisions';

/** A composition as it is typed. Its headers are lines, which may be unfinished. */
export interface Draft {
  body: string;
  http?: { method: string; headers: string };
}

/** A stored draft may come from a stranger's file, in any shape. */
export function readDraft(stored = ''): Draft | undefined {
  const { body, http } = asObject(tryParse(stored));
  if (typeof body !== 'string') return undefined;
  const { method, headers } = asObject(http);
  return { body, http: typeof method === 'string' ? { method, headers: asString(headers) ?? '' } : undefined };
}

export const draftOf = ({ body, http }: Composition): Draft => ({
  body,
  http: http && { method: http.method, headers: http.headers.map((header) => header.join(': ')).join('\n') },
});

/** Over stdio a line break ends the message, so only an HTTP body is indented. */
export const indented = (draft: Draft): Draft =>
  draft.http && tryParse(draft.body) !== undefined ? { ...draft, body: prettyJson(draft.body) } : draft;

function readHeader(line: string, index: number): Header[] {
  try {
    return line.trim() ? [parseHeaderLine(line)] : [];
  } catch (error) {
    throw new Error(`Line ${index + 1} of the headers cannot be sent. ${errorMessage(error)}`, { cause: error });
  }
}

export const compositionOf = ({ body, http }: Draft): Composition => ({
  body,
  http: http && { method: http.method, headers: http.headers.split('\n').flatMap(readHeader) },
});

const GENERATED_META = [META.protocolVersion, META.clientInfo, META.clientCapabilities, META.logLevel];

/** A request without the parts that `compose` writes. A response keeps the id that it answers. */
export function withoutGenerated(body: string): string {
  if (dig(tryParse(body), 'method') === undefined) return body;
  return [['id'], ...GENERATED_META.map((key) => ['params', '_meta', key])].reduce(withoutValue, body);
}
