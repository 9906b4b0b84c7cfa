// JSON text as a literal of a programming language.
import { holdsJson } from '#shared/fixtures/compare';
import { isNumberMask } from '#shared/fixtures/masked';
import { childSpans, decodeString, skipSpace, valueEnd } from '#shared/json/spans';
import type { Environment, Gap, TemplateParts, Reference } from './environment';
import type { MaskedString } from './tokens';

const WIDTH = 100;
/** Parsers refuse deep literals, so what lies deeper is parsed when the test runs. */
const MAX_DEPTH = 40;

/** `like` is for text with gaps, `members` for keys with gaps, and `token` for a gap whose text is kept. */
type CommonHelper = 'like' | 'members' | 'token';

interface Syntax<Helper> {
  indent: string;
  /** Goes inside the braces of a one-line object. */
  padding: string;
  words: Record<string, string>;
  /** A key that is an expression. */
  computedKey(expression: string): string;
  /** The function that parses JSON. */
  parse: string;
  /** Equal to any value. */
  anything: string;
  /** Accepts any text in a gap. */
  anyText: Helper;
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

/** Writes values in the language of a subclass, and notes which helper functions the file then has to define. */
export abstract class Literals<Helper extends string = string> {
  readonly used = new Set<Helper | CommonHelper>();
  protected abstract readonly syntax: Syntax<Helper>;

  constructor(readonly environment: Environment) {}

  protected abstract string(text: string): string;
  protected abstract key(text: string): string;
  protected abstract number(digits: string, expected: boolean): string;
  protected abstract reference(reference: Reference): string;

  protected use(helper: Helper | CommonHelper): string {
    this.used.add(helper);
    return helper;
  }

  protected call(helper: Helper | CommonHelper, ...args: string[]): string {
    return `${this.use(helper)}(${args.join(', ')})`;
  }

  #gap({ token, encoding }: Gap): string {
    if (!token) return this.use(this.syntax.anyText);
    return this.call('token', ...[token, encoding ?? []].flat().map(stringLiteral));
  }

  text(parts: TemplateParts): string {
    return (
      parts.map((part) => (typeof part === 'string' ? this.string(part) : this.reference(part))).join(' + ') ||
      this.string('')
    );
  }

  /** Items on one line if they fit, or else one a line. */
  list(open: string, items: string[], close: string, level: number): string {
    const { indent, padding } = this.syntax;
    const room = WIDTH - 20 - level * indent.length;
    const fits =
      items.reduce((length, item) => length + item.length + 2, 0) <= room && !items.some((item) => item.includes('\n'));
    const pad = open === '{' && items.length > 0 ? padding : '';
    if (fits || items.length === 0) return open + pad + items.join(', ') + pad + close;
    return `${open}\n${items.map((item) => `${indent.repeat(level + 1)}${item},\n`).join('')}${indent.repeat(level)}${close}`;
  }

  /** `members` are expressions by key. */
  object(members: Iterable<[string, string]>, level: number): string {
    const items = Array.from(members, ([key, value]) => {
      const parts = this.environment.parts(key);
      const plain = parts.every((part) => typeof part === 'string');
      return `${plain ? this.key(key) : this.syntax.computedKey(this.text(parts))}: ${value}`;
    });
    return this.list('{', items, '}', level);
  }

  #expectedText(text: string): string {
    const { texts, gaps } = this.environment.pattern(text);
    if (gaps.length === 0) return this.text(texts[0] ?? []);
    // Inside JSON, a live token may have escapes where the recorded one needed none.
    const usual = holdsJson(text) ? 'json' : undefined;
    const items = texts.flatMap((parts, at) => {
      const gap = gaps[at];
      return [
        ...(parts.length > 0 ? [this.text(parts)] : []),
        ...(gap ? [this.#gap({ ...gap, encoding: gap.encoding ?? usual })] : []),
      ];
    });
    return this.call('like', ...items);
  }

  /** For strings that are not otherwise compared: the subscripts and the expected value of each that issues a token. */
  captures(strings: MaskedString[]): [subscripts: string, expected: string][] {
    const subscript = (key: string | number) => `[${typeof key === 'number' ? key : this.string(key)}]`;
    return strings.flatMap(({ path, json }): [string, string][] =>
      this.environment.issues(json) ? [[path.map(subscript).join(''), this.value(json, 0, true)]] : [],
    );
  }

  /** `expected` is for a value that an answer is compared with. */
  value(json: string, level: number, expected = false, start = skipSpace(json, 0)): string {
    const first = json.charAt(start);
    const isContainer = first === '{' || first === '[';
    if (isContainer && level < MAX_DEPTH) {
      const children = Array.from(childSpans(json, start), (child): [string, string] => [
        String(child.key),
        this.value(json, level + 1, expected, child.start),
      ]);
      if (expected && children.some(([key]) => this.environment.hasGaps(key))) {
        const members = children.map(([key, value]) => `[${this.#expectedText(key)}, ${value}]`);
        return this.list(`${this.use('members')}(`, members, ')', level);
      }
      if (first === '{') return this.object(new Map(children), level);
      const items = children.map(([, item]) => item);
      return this.list('[', items, ']', level);
    }
    const token = json.slice(start, valueEnd(json, start));
    if (isContainer && expected && this.environment.hasGaps(token)) return this.syntax.anything;
    if (isContainer) return `${this.syntax.parse}(${this.text(this.environment.parts(token))})`;
    if (first !== '"') return this.syntax.words[token] ?? this.number(token, expected);
    const text = decodeString(token);
    if (expected && this.environment.hasGaps(text)) return this.#expectedText(text);
    const expression = this.text(this.environment.parts(text));
    return isNumberMask(text) ? `${this.syntax.parse}(${expression})` : expression;
  }
}
