// Finds known secrets again: whole, in base64 or hexadecimal, or cut short.
import { foundAt, type Found } from '#shared/secrets/found';
import { isDistinctive, isOpaque } from '#shared/secrets/values';
import { digest } from '../../system/files';
import type { Fingerprint } from './fingerprint';
import { TextIndex } from './text-index';

/** Enough of a token to recognise it by, and how much of it must then be there. */
const SAMPLE = 16;
const SHORTEST_PART = 20;
const MAX_SAMPLES = 8;
const SHORTEST_BASE64 = 8;

interface Named {
  name: string;
  value: string;
}

type Spelling =
  | { form: 'whole' | 'other' | 'base64'; text: string; secret: Named }
  | { form: 'sample'; text: string; secret: Named; offset: number };

type Needle = Spelling | { form: 'fingerprint'; fingerprint: Fingerprint };

/** Base64 has three spellings of the same bytes, by what precedes them. These are the characters that no neighbour changes. */
function base64Spellings(value: string): string[] {
  const bytes = Buffer.from(value);
  return [0, 1, 2].flatMap((shift) => {
    const padded = Buffer.concat([Buffer.alloc(shift), bytes]);
    const own = (alphabet: BufferEncoding) =>
      padded.toString(alphabet).slice(Math.ceil((shift * 4) / 3), Math.floor((padded.length * 4) / 3));
    return [own('base64'), own('base64url')].filter(({ length }) => length >= SHORTEST_BASE64);
  });
}

/** A key reaches stderr a line at a time, and a list of keys is used one at a time. */
function piecesOf(value: string): string[] {
  if (value.includes('\n'))
    return value
      .split(/\r?\n/)
      .map((line) => line.trim())
      .filter(isOpaque);
  return /^[^\s,{[]+(?:,[^\s,]+)+$/.test(value) ? value.split(',').filter(isDistinctive) : [];
}

function* spellingsOf(secret: Named): Generator<Spelling> {
  const { value } = secret;
  yield { form: 'whole', text: value, secret };
  const form = value.replaceAll(' ', '+');
  // Heads and payloads that are not UTF-8 are held one character a byte.
  const spellings = new Set([
    form,
    Buffer.from(value).toString('latin1'),
    Buffer.from(value).toString('hex'),
    ...piecesOf(value),
  ]);
  for (const text of spellings) if (text !== value) yield { form: 'other', text, secret };
  for (const text of new Set(base64Spellings(value))) yield { form: 'base64', text, secret };
  if (value.length <= SHORTEST_PART || value.includes('\n')) return;
  const last = value.length - SAMPLE;
  const offsets = Array.from({ length: MAX_SAMPLES }, (_, at) => Math.min(at * SAMPLE, last));
  for (const offset of new Set([...offsets, last]))
    yield { form: 'sample', text: value.slice(offset, offset + SAMPLE), secret, offset };
}

/** The characters on either side hold some of the secret's bits. */
function withEdges(text: string, start: number, end: number): [number, number] {
  const before = /[\w+/-]?$/.exec(text.slice(Math.max(0, start - 1), start))?.[0] ?? '';
  const after = /^[\w+/-]?={0,2}/.exec(text.slice(end, end + 3))?.[0] ?? '';
  return [start - before.length, end + after.length];
}

/** As much of `value` as stands round the sample of it at `start`. */
function partAround(text: string, start: number, value: string, offset: number): [number, number] {
  const origin = start - offset;
  let [from, to] = [offset, offset + SAMPLE];
  while (from > 0 && text[origin + from - 1] === value[from - 1]) from--;
  while (to < value.length && text[origin + to] === value[to]) to++;
  return [origin + from, origin + to];
}

function match(text: string, start: number, needle: Needle): Found | undefined {
  if (needle.form === 'fingerprint') {
    const { name, length } = needle.fingerprint;
    const value = text.slice(start, start + length);
    return digest(value) === needle.fingerprint.digest ? foundAt(start, name, value) : undefined;
  }
  if (!text.startsWith(needle.text, start)) return undefined;
  const { name, value } = needle.secret;
  const derived = (suffix: string, [from, to]: [number, number]) =>
    foundAt(from, `${name}.${suffix}`, text.slice(from, to), { local: true });
  const end = start + needle.text.length;
  // A word inside a longer one is another word.
  if (!isDistinctive(needle.text) && /[a-z]/i.test((text[start - 1] ?? '') + (text[end] ?? ''))) return undefined;
  if (needle.form === 'base64') return derived('base64', withEdges(text, start, end));
  if (needle.form !== 'sample')
    return needle.form === 'whole' ? foundAt(start, name, value) : derived('part', [start, end]);
  const [from, to] = partAround(text, start, value, needle.offset);
  // A URL or a connection string also has parts that many others have.
  const telling = to - from >= value.length * 0.85 || isOpaque(text.slice(from, to));
  const isPart = to - from >= SHORTEST_PART && to - from < value.length && telling;
  return isPart ? derived('part', [from, to]) : undefined;
}

/** Whether `inner` adds nothing to `outer`, as a sample of a whole secret or of its sibling does not. */
const isWithin = (inner: Found, outer: Found | undefined): boolean =>
  outer !== undefined && outer.start <= inner.start && inner.end <= outer.end;

export class KnownSecrets {
  readonly #index = new TextIndex<Needle>();
  /** Siblings share samples, such as the header of a JWT, and one needle serves them all. */
  readonly #samples = new Set<string>();

  constructor(private readonly isSought: (secret: Named) => boolean) {}

  get isEmpty(): boolean {
    return this.#index.isEmpty;
  }

  add(secret: Named): void {
    for (const needle of spellingsOf(secret)) {
      if (needle.form === 'sample' && this.#samples.has(needle.text)) continue;
      if (needle.form === 'sample') this.#samples.add(needle.text);
      this.#index.add(needle.text, needle);
    }
  }

  addFingerprint(fingerprint: Fingerprint): void {
    this.#index.addHashed(fingerprint.hash, { form: 'fingerprint', fingerprint });
  }

  readonly find = (text: string): Found[] => {
    const found: Found[] = [];
    let covered = 0;
    this.#index.search(text, (needle, start) => {
      if (needle.form === 'sample' && start + SAMPLE <= covered) return;
      const one =
        needle.form === 'fingerprint' || this.isSought(needle.secret) ? match(text, start, needle) : undefined;
      if (!one) return;
      found.push(one);
      covered = Math.max(covered, one.end);
    });
    if (found.length < 2) return found;
    let widest: Found | undefined;
    return found
      .sort((a, b) => a.start - b.start || b.end - a.end || Number(!!a.local) - Number(!!b.local))
      .filter((one) => !isWithin(one, widest) && (widest = one));
  };
}
