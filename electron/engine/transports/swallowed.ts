import type { Failure } from '#shared/api/servers';
import { valueEnd } from '#shared/json/spans';
import { dig, tryParse } from '#shared/json/value';
import { idKey, kindOf } from '#shared/wire/message';
import { excerpt, type Mask } from '../excerpt';

const MAX_TRIES = 20;
const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"]*")`;
const ID_BESIDE_VERSION = new RegExp(
  String.raw`"jsonrpc"\s*:\s*"2.0"\s*,\s*${ID}\s*,\s*"(?:result|error)"|${ID}\s*,\s*"jsonrpc"`,
);
const ID_ON_ITS_OWN_LINE = new RegExp(String.raw`^(?: {1,4}|\t)${ID},?\s*$`);

export interface Swallowed {
  /** The key of the request whose reply it is. */
  id: string;
  failure(call: string, mask: Mask): Failure;
}

const glued = (id: string, line: string): Swallowed => ({
  id,
  failure: (call, mask) => ({
    message: `The reply to ${call} was lost: the server printed other text on the same line of stdout, so no client can read it.`,
    hint: 'Only MCP messages may go to stdout, one a line. Send logs to stderr: console.error in Node, print(…, file=sys.stderr) in Python.',
    output: excerpt(line, 300, mask),
  }),
});

/** The replies that are buried in a line of stdout that is not JSON. */
export function swallowedIn(line: string): Swallowed[] {
  if (!line.includes('"id"')) return [];
  const found: Swallowed[] = [];
  const start = /\{\s*"(?:jsonrpc|id|result|error)"/g;
  for (let tries = 0, match = start.exec(line); match && tries < MAX_TRIES; tries++, match = start.exec(line)) {
    const text = line.slice(match.index, valueEnd(line, match.index));
    const message = tryParse(text);
    if (message !== undefined) start.lastIndex = match.index + text.length;
    if (kindOf(message) === 'response') found.push(glued(idKey(dig(message, 'id'), text), line));
  }
  const [, before, after] = ID_BESIDE_VERSION.exec(line) ?? [];
  const cut = /"(?:result|error)"/.test(line) ? (before ?? after) : undefined;
  if (found.length === 0 && cut) found.push(glued(cut, line));
  const spread = ID_ON_ITS_OWN_LINE.exec(line)?.[1];
  if (spread === undefined) return found;
  const hint = 'On stdio a message must be one line. Serialise it without indentation.';
  return [
    {
      id: spread,
      failure: (call) => ({ message: `The reply to ${call} was lost: the server spread it over several lines.`, hint }),
    },
  ];
}
