// Looks for secrets in a text, and in every text that is escaped or encoded inside it.
import { decodeString, valueEnd, type Span } from '../json/spans';
import { tryParse } from '../json/value';
import { Clues } from './clues';
import { BASE64_CLUE, base64Texts, fromWeb, jsonString, unescapedLines, type Decoded } from './encodings';
import { byPlace, foundAt, type Found, type Source } from './found';
import { visitValues } from './json-values';
import { escapeJson, hasMask, MASK, NUMBER_SUFFIX, type Hide } from './masks';
import { namedIn, underName } from './named';
import { kindOfName, NAME_CLUE } from './names';
import { opaqueWordsIn, STRAY_CLUE, strayKeysIn } from './opaque';
import { SHAPE_CLUE, shapesIn } from './shapes';

export interface Search {
  /** Without it, only `known` is looked for. */
  source?: Source;
  /** Finds the values that are known to be secret. */
  known?: (text: string) => Found[];
  /** Also looks for what merely resembles a key. */
  thorough?: boolean;
}

/** How many encodings deep a secret is still found. The JSON of the message itself is the first. */
const MAX_DEPTH = 5;
const SHORTEST = 6;

const NAMED = new RegExp(NAME_CLUE, 'i');
const NAMES = new Clues([NAMED]);
const SHAPES = new Clues([SHAPE_CLUE], { logins: true });
const BASE64 = new Clues([BASE64_CLUE]);
/** An escape counts, because it may break a secret up or hide the start of a word. */
const HIDING = new Clues([BASE64_CLUE], { escapes: true });
const ANY = new Clues([NAMED, SHAPE_CLUE, BASE64_CLUE], { logins: true, escapes: true });
const THOROUGH = new Clues([NAMED, SHAPE_CLUE, BASE64_CLUE, STRAY_CLUE], { logins: true, escapes: true });

/** There are none where anything may be a secret. */
const cluesFor = ({ source, thorough }: Search): Clues | undefined =>
  source === 'auth' || source === 'setting' ? undefined : thorough ? THOROUGH : source ? ANY : HIDING;

/** A quick test that spares most traffic the search. It is true of every text in which `scan` finds anything. */
export const mayHoldSecret = (text: string, search: Search): boolean =>
  (cluesFor(search)?.in(text) ?? true) || (search.known?.(text).length ?? 0) > 0;

/** Tells whether a token of `json` may hold a secret. It is asked about the tokens in order. */
function suspicion(json: string, search: Search): (token: Span) => boolean {
  const clues = cluesFor(search);
  const known = (search.known?.(json) ?? []).sort((a, b) => b.end - a.end);
  let clue = -1;
  return ({ start, end }) => {
    if (clue < start) clue = clues?.next(json, start) ?? start;
    while ((known.at(-1)?.end ?? Infinity) <= start) known.pop();
    return clue < end || (known.at(-1)?.start ?? Infinity) < end;
  };
}

class Scanner {
  constructor(private readonly search: Search) {}

  /** Adds what is found in an inner text, at its places in the outer one. */
  #lift(into: Found[], inner: Found[], { offset, outerPlaces }: Decoded): void {
    for (const edge of inner.length > 0 ? (['start', 'end'] as const) : []) {
      const inOrder = inner.toSorted((a, b) => a[edge] - b[edge]);
      const innerPlaces = inOrder.map((one) => one[edge]);
      const places = outerPlaces(innerPlaces, edge);
      for (const [index, one] of inOrder.entries()) one[edge] = offset + (places[index] ?? 0);
    }
    for (const one of inner) into.push(one);
  }

  #number(digits: string, start: number, name: string): Found[] {
    const { source, known } = this.search;
    const named = source && source !== 'received' && /(?:pass(?:word|wd|phrase|code)|secret)$/i.test(name);
    const secret = named ? name + NUMBER_SUFFIX : known?.(digits).find(({ doubtful }) => !doubtful)?.name;
    return secret ? [foundAt(start, secret, digits, { number: true })] : [];
  }

  json(json: string, depth: number): Found[] {
    const { source } = this.search;
    const found: Found[] = [];
    const isSuspect = suspicion(json, this.search);
    let searched = 0;
    visitValues(json, (span, name, near) => {
      const { start, end } = span;
      const named = source && name !== '' && kindOfName(name) !== undefined;
      const fresh = end > searched && end - start >= SHORTEST && isSuspect(span);
      searched = Math.max(searched, end);
      if (!named && !fresh) return;
      const token = json.slice(start, end);
      if (!token.startsWith('"')) {
        if (depth === 0) found.push(...this.#number(token, start, name));
        return;
      }
      const text = decodeString(token);
      const tie = near ? 'near' : depth === 0 && source !== 'setting' ? 'member' : 'quoted';
      const inner = (named ? underName(name, text, 0, tie, source) : []).concat(
        fresh ? this.text(text, depth + 1, name) : [],
      );
      if (inner.length > 0) this.#lift(found, inner, jsonString(token.slice(1, -1), start + 1, text));
    });
    return found;
  }

  /** `name` is the one that the whole text stands under. */
  text(text: string, depth: number, name: string): Found[] {
    if (text.length < SHORTEST || !mayHoldSecret(text, this.search)) return [];
    const found: Found[] = [];
    const add = (inner: Found[], offset: number) => {
      for (const one of inner) found.push({ ...one, start: one.start + offset, end: one.end + offset });
    };
    let done = 0;
    const begins = /\{\s{0,99}"|\[\s{0,99}[{"]/g;
    for (let match = depth < MAX_DEPTH && begins.exec(text); match; match = begins.exec(text)) {
      const json = text.slice(match.index, (begins.lastIndex = valueEnd(text, match.index)));
      if (tryParse(json) === undefined) continue;
      add(this.#prose(text.slice(done, match.index), depth, name), done);
      add(this.json(json, depth), match.index);
      done = begins.lastIndex;
    }
    if (done === 0) return this.#prose(text, depth, name);
    add(this.#prose(text.slice(done), depth, name), done);
    // A known secret may itself be JSON, or hold some.
    add(this.search.known?.(text) ?? [], 0);
    return found;
  }

  #prose(text: string, depth: number, name: string): Found[] {
    const { source, known, thorough } = this.search;
    const found = [
      source && (source === 'auth' || NAMES.in(text)) ? namedIn(text, source, depth === 0) : [],
      source && SHAPES.in(text) ? shapesIn(text, source) : [],
      source === 'setting' ? opaqueWordsIn(text, name) : [],
      known?.(text) ?? [],
      thorough ? strayKeysIn(text, name) : [],
    ].flat();
    if (depth >= MAX_DEPTH) return found;
    // Base64 in a setting is opaque, and so is masked as it is written.
    for (const texts of source !== 'setting' && BASE64.in(text) ? [unescapedLines, base64Texts] : [unescapedLines])
      for (const inner of texts(text)) this.#lift(found, this.text(inner.text, depth + 1, name), inner);
    return found;
  }
}

/** Leaves out what touches a mask, whose `secret:NAME` reads like a name and its value. */
function outsideMasks(text: string, found: Found[]): Found[] {
  if (found.length === 0 || !hasMask(text)) return found;
  const masks = text.matchAll(MASK);
  let mask = masks.next().value;
  return found.filter(({ start, end }) => {
    while (mask && mask.index + mask[0].length <= start) mask = masks.next().value;
    return !mask || end <= mask.index;
  });
}

/** Sorted `byPlace`. With `isJson`, `text` is valid JSON. */
export function scan(text: string, isJson: boolean, search: Search, name = ''): Found[] {
  const scanner = new Scanner(search);
  const found = isJson ? (mayHoldSecret(text, search) ? scanner.json(text, 0) : []) : scanner.text(text, 0, name);
  return outsideMasks(text, found.sort(byPlace));
}

const ENCODERS = {
  json: escapeJson,
  url: (value: string) => encodeURIComponent(value.toWellFormed()),
};

/** Encoders disagree on what they escape, and mean the same. */
function spellsAs(value: string, written: string): keyof typeof ENCODERS | undefined {
  if (tryParse(`"${written}"`) === value) return 'json';
  return !written.includes('&') && fromWeb(written) === value ? 'url' : undefined;
}

/** A mask must give back what was written, so a spelling that it cannot name is a secret of its own. */
function maskFor(overlapping: Found[], start: number, end: number, written: string, hide: Hide): string {
  const whole = overlapping.filter((one) => one.start === start && one.end === end);
  const exact = whole.find(({ value }) => value === written);
  for (const { name, value, local } of whole) {
    const encoding = value === written ? undefined : spellsAs(value, written);
    if (encoding && (!exact || ENCODERS[encoding](value) === written)) return hide(name, value, { encoding, local });
  }
  if (exact) return hide(exact.name, written, { local: exact.local });
  return hide(`${(whole[0] ?? overlapping[0])?.name}.encoded`, written, { local: true });
}

/** `text` with a mask for each secret among `found`, which `scan` gave. All else stays as it is, and JSON stays valid. */
export function withMasks(text: string, isJson: boolean, found: Found[], hide: Hide): string {
  const secrets = found.filter(
    ({ doubtful, name, value, local }) => !doubtful && hide(name, value, { local }) !== value,
  );
  let result = '';
  let kept = 0;
  for (let first = 0; first < secrets.length;) {
    const { start, number } = secrets[first] ?? { start: 0 };
    let [end, next] = [start + 1, first];
    for (let one = secrets[next]; one && one.start < end; one = secrets[++next]) end = Math.max(end, one.end);
    const raw = text.slice(start, end);
    const written = isJson && !number ? decodeString(`"${raw}"`) : raw;
    const mask = maskFor(secrets.slice(first, next), start, end, written, hide);
    result += text.slice(kept, start) + (mask === written ? raw : number ? `"${mask}"` : mask);
    [kept, first] = [end, next];
  }
  return result + text.slice(kept);
}
