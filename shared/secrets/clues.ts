// Finds the places where a secret may be. Every message passes through here, so it is one loop and few expressions.

const OTHER = 0;
const LETTER = 1;
const DIGIT = 2;
const BREAK = 3;
const COLON = 4;
const AT = 5;
const ESCAPE = 6;

/** By character code. A word is what a token or a name may be made of. */
const CLASSES = Uint8Array.from(
  { length: 128 },
  (_, code) =>
    [/[A-Za-z_.+/-]/, /\d/, /[\s"']/, /:/, /@/, /[\\%&]/].findIndex((members) =>
      members.test(String.fromCharCode(code)),
    ) + 1,
);

const ESCAPE_AT = /\\|%[\da-f]{2}|&#?\w{2,5};/iy;
const SLOTS = 1 << 13;

/**
 * An expression costs several nanoseconds a character, and traffic repeats its words. So each word is tested once,
 * and is then known by its hash to hold no clue.
 */
export class Clues {
  readonly #harmless = new Int32Array(SLOTS * 2);

  /** Each of `words` matches within a word and the character on each side of it, whatever its digits are. `logins` also finds `name:password@`, and the four colons of `.pgpass`. */
  constructor(
    private readonly words: RegExp[],
    private readonly also: { logins?: boolean; escapes?: boolean } = {},
  ) {}

  #isClue(text: string, start: number, end: number): boolean {
    const word = text.slice(Math.max(0, start - 1), end + 1);
    return this.words.some((clue) => clue.test(word));
  }

  /** A place within the first clue from `from` on, or else `Infinity`. */
  next(text: string, from = 0): number {
    const harmless = this.#harmless;
    const classes = CLASSES;
    const { length } = text;
    let colons = 0;
    for (let at = from, before = 0; at < length; at++) {
      let code = text.charCodeAt(at);
      let kind = code < 128 ? classes[code] : OTHER;
      if (kind === LETTER || kind === DIGIT) {
        const start = at;
        let first = before;
        let second = before;
        do {
          // All digits count as one, so that numbered words are one word.
          if (kind === DIGIT) code = 0x30;
          first = ((first << 5) - first + code) | 0;
          second = Math.imul(second ^ code, 0x01000193);
          code = ++at < length ? text.charCodeAt(at) : 0;
          kind = code < 128 ? classes[code] : OTHER;
        } while (kind === LETTER || kind === DIGIT);
        second ^= code;
        const slot = ((second ^ (second >>> 15)) & (SLOTS - 1)) * 2;
        if (harmless[slot] !== first || harmless[slot + 1] !== second) {
          if (this.#isClue(text, start, at)) return start;
          harmless[slot] = first;
          harmless[slot + 1] = second;
        }
      }
      before = code;
      if (kind === BREAK) colons = 0;
      else if (this.also.logins && (kind === COLON ? ++colons === 4 : kind === AT && colons > 0)) return at;
      else if (kind === ESCAPE && this.also.escapes) {
        ESCAPE_AT.lastIndex = at;
        if (ESCAPE_AT.test(text)) return at;
      }
    }
    return Infinity;
  }

  in(text: string): boolean {
    return this.next(text) < Infinity;
  }
}
