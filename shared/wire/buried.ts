// Finds replies in text that is not JSON. A logged request is no reply, whatever its arguments hold.

const MAX_TRIES = 20;
const ID = String.raw`(-?\d+|"[^"]*"|'[^']*')`;
const ID_VALUE = new RegExp(String.raw`^\s*:\s*${ID}`);
/** How the official SDKs for TypeScript end a response, which is all that is left of one with a raw line break. */
const ID_LAST = new RegExp(String.raw`\}\s*,\s*"jsonrpc"\s*:\s*"2.0"\s*,\s*"id"\s*:\s*${ID}\s*\}\s*$`);
const INDENTED_MEMBER = /^([ \t]+)"(\w+)"(\s*:.*)/;

/** The keys of an object, each with the start of what follows it. */
type Members = Map<string, string>;

/** `id` is the key of its request, if it can be read. */
export interface Buried {
  id: string | undefined;
}

function replyOf(members: Members): Buried | undefined {
  if (!members.has('jsonrpc') || members.has('method') || !(members.has('result') || members.has('error')))
    return undefined;
  return { id: ID_VALUE.exec(members.get('id') ?? '')?.[1]?.replace(/^'|'$/g, '"') };
}

/** Reads the object at `start` by its quotes and brackets alone. */
function membersAt(text: string, start: number): { members: Members; end: number } {
  const members: Members = new Map();
  const token = /\\.|["'{}]/g;
  token.lastIndex = start;
  let [depth, quote, opened] = [0, '', 0];
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [char] = match;
    const end = token.lastIndex;
    if (char === quote) {
      quote = '';
      if (depth === 1 && text[end] === ':') members.set(text.slice(opened, end - 1), text.slice(end, end + 200));
    } else if (quote) continue;
    else if (char === '"' || char === "'") [quote, opened] = [char, end];
    else if (char === '{') depth++;
    else if (char === '}' && --depth === 0) return { members, end };
  }
  return { members, end: text.length };
}

export function repliesIn(payload: string): Buried[] {
  const text = /[\0\x1b]/.test(payload) ? payload.replace(/\0|\x1b\[[\d;]*\w/g, '') : payload;
  if (!text.includes('jsonrpc')) return [];
  const found: Buried[] = [];
  const start = /\{\s*["'](?:jsonrpc|id|result|error|method)["']/g;
  let asks = false;
  for (let tries = 0, match = start.exec(text); match && tries < MAX_TRIES; tries++, match = start.exec(text)) {
    const { members, end } = membersAt(text, match.index);
    const reply = replyOf(members);
    asks ||= members.has('method');
    if (reply) found.push(reply);
    if (members.has('jsonrpc')) start.lastIndex = end;
  }
  const last = found.length > 0 || asks || text.includes('"params"') ? undefined : ID_LAST.exec(text.slice(-300))?.[1];
  return last !== undefined && !text.includes('"method"') ? [{ id: last }] : found;
}

/** Follows the lines of an indented object. */
export class SpreadReader {
  #indent: string | undefined;
  readonly #members: Members = new Map();

  /** Returns the reply that this line closes. */
  read(line: string): Buried | undefined {
    const [, indent, key, rest = ''] = INDENTED_MEMBER.exec(line.slice(0, 300)) ?? [];
    if (key !== undefined && indent === (this.#indent ??= indent)) this.#members.set(key, rest);
    if (this.#indent === undefined || /^\s/.test(line)) return undefined;
    const reply = replyOf(this.#members);
    this.#indent = undefined;
    this.#members.clear();
    return reply;
  }
}
