// Changes the white space of valid JSON text, and nothing else.
import { closes, opens, skipSpace, valueEnd, stringEnd } from './spans';

/** Indentation stops growing here, or deep nesting would take quadratic space. */
const MAX_INDENT = 64;
const LINE_BREAKS = Array.from({ length: MAX_INDENT + 1 }, (_, depth) => `\n${'  '.repeat(depth)}`);

/** Stops early, at the end of a token, once it has written `maxChars`. */
export function prettyJson(text: string, maxChars = Infinity): string {
  let pretty = '';
  let depth = 0;
  const lineBreak = () => LINE_BREAKS[Math.min(depth, MAX_INDENT)] ?? '\n';
  for (let at = skipSpace(text, 0); at < text.length && pretty.length < maxChars;) {
    const code = text.charCodeAt(at);
    const char = text.charAt(at);
    let next = at + 1;
    if (opens(code)) {
      next = skipSpace(text, next);
      if (closes(text.charCodeAt(next))) pretty += char + text.charAt(next++);
      else {
        depth++;
        pretty += char + lineBreak();
      }
    } else if (closes(code)) {
      depth--;
      pretty += lineBreak() + char;
    } else if (char === ',') pretty += `,${lineBreak()}`;
    else if (char === ':') pretty += ': ';
    else {
      next = valueEnd(text, at);
      pretty += text.slice(at, next);
    }
    at = skipSpace(text, next);
  }
  return pretty;
}

export function compactJson(text: string): string {
  let compact = '';
  let kept = 0;
  for (let at = 0; at < text.length;) {
    if (text[at] === '"') at = stringEnd(text, at);
    else if (text.charCodeAt(at) > 0x20) at++;
    else {
      compact += text.slice(kept, at);
      kept = at = skipSpace(text, at);
    }
  }
  return compact + text.slice(kept);
}
