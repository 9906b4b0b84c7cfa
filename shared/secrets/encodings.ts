// The ways in which one text is written inside another, each with the way back from a place in the inner text.
import { percentDecoded } from '../text-encoding';

export interface Decoded {
  text: string;
  /** Where it begins in the outer text. */
  offset: number;
  /** Turns places in `text`, which are in order, into distances from `offset`. Each starts a stretch, or each ends one. */
  outerPlaces: (places: number[], edge: 'start' | 'end') => number[];
}

/** `escape` matches the escapes of `outer`, and `decode` gives what one stands for. */
function unescaped(
  outer: string,
  offset: number,
  escape: RegExp,
  decode: (escape: string) => string,
  text?: string,
): Decoded {
  return {
    offset,
    text: text ?? outer.replace(escape, decode),
    outerPlaces(places) {
      const escapes = outer.matchAll(escape);
      let next = escapes.next().value;
      let shift = 0;
      return places.map((place) => {
        for (; next && next.index - shift < place; next = escapes.next().value)
          shift += next[0].length - decode(next[0]).length;
        return place + shift;
      });
    },
  };
}

const JSON_ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt'])/g;
const decodeJsonEscape = (escape: string): string => (escape === "\\'" ? "'" : (JSON.parse(`"${escape}"`) as string));

/** `content` is the inside of a valid JSON string, and `text` is that string. */
export const jsonString = (content: string, offset: number, text: string): Decoded =>
  unescaped(content, offset, JSON_ESCAPE, decodeJsonEscape, text);

const WEB_ESCAPE =
  /%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}|&(?:#\d{1,4}|#x[\da-f]{1,4}|amp|lt|gt|quot|apos);/gi;
const ENTITIES: Partial<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

function decodeWebEscape(escape: string): string {
  if (escape.startsWith('&#')) return String.fromCharCode(Number(`0${escape.slice(2, -1)}`));
  if (escape.startsWith('&')) return ENTITIES[escape.slice(1, -1).toLowerCase()] ?? escape;
  // A sequence of the right form may still be no character, and then stays as it is.
  return percentDecoded(escape);
}

export const fromWeb = (text: string): string => text.replace(WEB_ESCAPE, decodeWebEscape);

const ESCAPES = [
  [JSON_ESCAPE, decodeJsonEscape],
  [WEB_ESCAPE, decodeWebEscape],
] as const;

/** Each line of `text` with its backslash escapes undone, and with those of URLs and HTML undone, where it has any. */
export function* unescapedLines(text: string): Generator<Decoded> {
  for (const [escape, decode] of ESCAPES) {
    for (let from = 0; ;) {
      escape.lastIndex = from;
      const index = escape.exec(text)?.index;
      escape.lastIndex = 0;
      if (index === undefined) break;
      const start = text.lastIndexOf('\n', index) + 1;
      from = text.indexOf('\n', index) + 1 || text.length;
      yield unescaped(text.slice(start, from), start, escape, decode);
    }
  }
}

/** One character a byte. Takes either alphabet, with or without padding and line breaks. */
export function fromBase64(encoded: string): string | undefined {
  try {
    return atob(encoded.replaceAll('-', '+').replaceAll('_', '/'));
  } catch {
    return undefined;
  }
}

/**
 * Twelve bytes of ASCII in base64. The clear top bit of each byte rules out half of the alphabet at three places in
 * four, which words, hashes and images hardly ever keep up.
 */
const ASCII_IN_BASE64 = /(?:[CDI-Za-f][A-HQ-Xg-nw-z0-3][ABEFIJMNQRUVYZcdghklopstwx014589][\w+/-]){4}/;

/** The same for any digits. */
export const BASE64_CLUE = new RegExp(ASCII_IN_BASE64.source.replace(/0-3|014589/g, String.raw`\d`));

const NOT_BASE64 = /[^\w+/\r\n-]|(?<![\w+/\r\n-]{60})[\r\n]|\n\r?\n/g;

/** The texts that `text` holds in base64, on one line or on several. */
export function* base64Texts(text: string): Generator<Decoded> {
  const begins = new RegExp(ASCII_IN_BASE64, 'g');
  for (let match = begins.exec(text); match; match = begins.exec(text)) {
    const start = match.index;
    NOT_BASE64.lastIndex = begins.lastIndex;
    const end = (begins.lastIndex = NOT_BASE64.exec(text)?.index ?? text.length);
    const run = text.slice(start, end);
    const lines = unescaped(run, start, /[\r\n]/g, () => '');
    const whole = lines.text.length % 4 === 1 ? lines.text.slice(0, -1) : lines.text;
    const inner = fromBase64(whole) ?? '';
    // What only began like text, such as a stretch of an image, soon has control characters.
    if (/[\0-\x08\x0e-\x1a]/.test(inner.slice(0, 200))) continue;
    const padding = /^={0,2}/.exec(text.slice(end, end + 2))?.[0].length ?? 0;
    yield {
      text: inner,
      offset: start,
      outerPlaces(places, edge) {
        // A character that is shared with a neighbour counts as the stretch's own.
        const round = edge === 'start' ? Math.floor : Math.ceil;
        const encoded = places.map((place) => round((place * 4) / 3));
        return lines.outerPlaces(encoded, edge).map((place) => place + (place === run.length ? padding : 0));
      },
    };
  }
}
