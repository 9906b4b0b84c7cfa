// JSON text as a literal of a programming language.
import { holdsJson } from '#shared/fixtures/compare';
import { isNumberMask } from '#shared/fixtures/masked';
import { childSpans, decodeString, skipSpace, valueEnd } from '#shared/json/spans';
import type { Environment, Gap, TemplateParts, Reference } from './environment';
import type { MaskedString } from './tokens';

const WIDTH = 100;
/** Parsers refuse deep literals, so what lies deeper is parsed when the test runs. */
const MAX_DEPTH = 40;

export interface Language {
  indent: string;
  words: Record<string, string>;
  string(text: string): string;
  key(text: string): string;
  /** A key that is an expression. */
  computedKey(expression: string): string;
  number(digits: string, expected: boolean): string;
  reference(reference: Reference): string;
  parse(expression: string): string;
  /** Equal to any value. */
  anything: string;
  /** The name of a function that the file then defines. `like` is for text with gaps, and `members` for such keys. */
  helper(name: 'like' | 'members'): string;
  gap(gap: Gap): string;
  /** Goes inside the braces of a one-line object. */
  padding: string;
}

/** A string that JavaScript and Python read alike, with nothing invisible in it. */
export function stringLiteral(text: string): string {
  const quoted = JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  // JSON inside a text block reads better without a backslash before every quote.
  return text.includes('"') && !text.includes("'") ? `'${quoted.slice(1, -1).replaceAll('\\"', '"')}'` : quoted;
}

export class Literals {
  constructor(
    readonly language: Language,
    readonly environment: Environment,
  ) {}

  text(parts: TemplateParts): string {
    const { language } = this;
    return (
      parts.map((part) => (typeof part === 'string' ? language.string(part) : language.reference(part))).join(' + ') ||
      language.string('')
    );
  }

  /** Items on one line if they fit, or else one a line. */
  list(open: string, items: string[], close: string, level: number): string {
    const { indent, padding } = this.language;
    const room = WIDTH - 20 - level * indent.length;
    const fits =
      items.reduce((length, item) => length + item.length + 2, 0) <= room && !items.some((item) => item.includes('\n'));
    const pad = open === '{' && items.length > 0 ? padding : '';
    if (fits || items.length === 0) return open + pad + items.join(', ') + pad + close;
    return `${open}\n${items.map((item) => `${indent.repeat(level + 1)}${item},\n`).join('')}${indent.repeat(level)}${close}`;
  }

  /** `members` are expressions by key. */
  object(members: Iterable<[string, string]>, level: number): string {
    const { language, environment } = this;
    const items = Array.from(members, ([key, value]) => {
      const parts = environment.parts(key);
      const plain = parts.every((part) => typeof part === 'string');
      return `${plain ? language.key(key) : language.computedKey(this.text(parts))}: ${value}`;
    });
    return this.list('{', items, '}', level);
  }

  #expectedText(text: string): string {
    const { language } = this;
    const { texts, gaps } = this.environment.pattern(text);
    if (gaps.length === 0) return this.text(texts[0] ?? []);
    // Inside JSON, a live token may have escapes where the recorded one needed none.
    const usual = holdsJson(text) ? 'json' : undefined;
    const items = texts.flatMap((parts, at) => {
      const gap = gaps[at];
      return [
        ...(parts.length > 0 ? [this.text(parts)] : []),
        ...(gap ? [language.gap({ ...gap, encoding: gap.encoding ?? usual })] : []),
      ];
    });
    return `${language.helper('like')}(${items.join(', ')})`;
  }

  /** For strings that are not otherwise compared: the subscripts and the expected value of each that issues a token. */
  captures(strings: MaskedString[]): [subscripts: string, expected: string][] {
    const subscript = (key: string | number) => `[${typeof key === 'number' ? key : this.language.string(key)}]`;
    return strings.flatMap(({ path, json }): [string, string][] =>
      this.environment.issues(json) ? [[path.map(subscript).join(''), this.value(json, 0, true)]] : [],
    );
  }

  /** `expected` is for a value that an answer is compared with. */
  value(json: string, level: number, expected = false, start = skipSpace(json, 0)): string {
    const { language } = this;
    const first = json.charAt(start);
    const isContainer = first === '{' || first === '[';
    if (isContainer && level < MAX_DEPTH) {
      const children = Array.from(childSpans(json, start), (child): [string, string] => [
        String(child.key),
        this.value(json, level + 1, expected, child.start),
      ]);
      if (expected && children.some(([key]) => this.environment.hasGaps(key))) {
        const members = children.map(([key, value]) => `[${this.#expectedText(key)}, ${value}]`);
        return this.list(`${language.helper('members')}(`, members, ')', level);
      }
      return first === '{'
        ? this.object(new Map(children), level)
        : this.list(
            '[',
            children.map(([, item]) => item),
            ']',
            level,
          );
    }
    const token = json.slice(start, valueEnd(json, start));
    if (isContainer && expected && this.environment.hasGaps(token)) return language.anything;
    if (isContainer) return language.parse(this.text(this.environment.parts(token)));
    if (first !== '"') return language.words[token] ?? language.number(token, expected);
    const text = decodeString(token);
    if (expected && this.environment.hasGaps(text)) return this.#expectedText(text);
    const expression = this.text(this.environment.parts(text));
    return isNumberMask(text) ? language.parse(expression) : expression;
  }
}
