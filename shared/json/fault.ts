// Finds the first character at which text stops being JSON. Nothing here recurses, so depth costs no stack.

export interface JsonFault {
  /** The text's length if it ends too early. */
  at: number;
  /** What was due there. `end` follows a whole value. */
  due: 'value' | 'key' | 'colon' | 'comma' | 'string' | 'end';
}

const SPACE = /[ \t\r\n]*/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const PLAIN = /[^"\\\0-\x1f]*/y;

/** The position after what `pattern` matches at `at`, or `at` itself. */
function past(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** The position of the closing quote, or of what spoils the string. */
function stringStop(text: string, start: number): number {
  for (let at = start + 1; ;) {
    const stop = past(PLAIN, text, at);
    at = past(ESCAPE, text, stop);
    if (at === stop) return stop;
  }
}

export function firstFault(text: string): JsonFault | undefined {
  const closers: string[] = [];
  let due: JsonFault['due'] = 'value';
  let mayClose = false;
  for (let at = past(SPACE, text, 0); ; at = past(SPACE, text, at)) {
    const char = text[at];
    if (due === 'comma' && closers.length === 0) return char === undefined ? undefined : { at, due: 'end' };
    const closes = (mayClose || due === 'comma') && char === closers.at(-1);
    mayClose = false;
    let next = at + 1;
    if (closes) {
      closers.pop();
      due = 'comma';
    } else if (due === 'comma' && char === ',') due = closers.at(-1) === '}' ? 'key' : 'value';
    else if (due === 'colon' && char === ':') due = 'value';
    else if (due === 'comma' || due === 'colon') return { at, due };
    else if (char === '"') {
      const stop = stringStop(text, at);
      if (text[stop] !== '"') return { at: stop, due: 'string' };
      next = stop + 1;
      due = due === 'key' ? 'colon' : 'comma';
    } else if (due === 'key') return { at, due };
    else if (char === '{' || char === '[') {
      closers.push(char === '{' ? '}' : ']');
      due = char === '{' ? 'key' : 'value';
      mayClose = true;
    } else {
      next = past(SCALAR, text, at);
      if (next === at) return { at, due };
      due = 'comma';
    }
    at = next;
  }
}
