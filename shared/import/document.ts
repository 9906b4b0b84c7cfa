// Reads JSON or TOML as people have it. Tables keep their order, and a JSON number is its source text.
import { printParseErrorCode, visit } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { stringEnd } from '../json/spans';
import { parseErrorWords } from '../json/syntax';
import { NestingError } from '../json/tree';
import { isObject } from '../json/value';
import { limits } from '../limits';

export type Value = string | boolean | null | Value[] | Table;
export type Table = Map<string, Value>;

export function tableAt(value: Value | undefined, ...keys: string[]): Table | undefined {
  const found = keys.reduce((outer, key) => (outer instanceof Map ? outer.get(key) : undefined), value);
  return found instanceof Map ? found : undefined;
}

const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

const HINTS: Partial<Record<string, string>> = {
  InvalidEscapeCharacter: 'Write each backslash of a path twice, as in "C:\\\\tools".',
  InvalidUnicode: 'Write each backslash of a path twice, as in "C:\\\\users".',
  InvalidSymbol: 'Names and text need straight double quotes.',
};

/**
 * Blanks what copying brings along: odd spaces, and commas and braces of the file round a fragment.
 * Every line and column stays where it was.
 */
function tidy(text: string): { body: string; isFragment: boolean } {
  const commentOrSign = /\/\/.*|\/\*[^]*?(?:\*\/|$)|[^\t\n\r \w]/g;
  let isFragment: boolean | undefined;
  let depth = 0;
  let body = '';
  for (let match = commentOrSign.exec(text); match; match = commentOrSign.exec(text)) {
    const [sign] = match;
    if (sign.length > 1) continue;
    const isStray = depth === 0 && (sign === '}' ? isFragment : sign === ',' && !isFragment);
    if (isStray || /[\s\u200b]/.test(sign)) {
      body += `${text.slice(body.length, match.index)} `;
      continue;
    }
    isFragment ??= sign === '"';
    if (sign === '"') commentOrSign.lastIndex = stringEnd(text, match.index);
    if (sign === '{' || sign === '[') depth++;
    if (sign === '}' || sign === ']') depth--;
  }
  return { body: body + text.slice(body.length), isFragment: isFragment ?? false };
}

function readJson(text: string): Value {
  const { body, isFragment } = tidy(text);
  const json = isFragment ? `{${body}\n}` : body;
  const roots: Value[] = [];
  const open: (Table | Value[])[] = [];
  let key = '';
  const add = (value: Value) => {
    const parent = open.at(-1) ?? roots;
    if (parent instanceof Map) parent.set(key, value);
    else parent.push(value);
  };
  const enter = (container: Table | Value[]) => {
    add(container);
    if (open.push(container) > limits.nesting) throw new NestingError();
  };
  const leave = () => void open.pop();
  visit(
    json,
    {
      onObjectBegin: () => enter(new Map()),
      onArrayBegin: () => enter([]),
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty: (name) => void (key = name),
      onLiteralValue: (value: string | number | boolean | null, offset, length) =>
        add(typeof value === 'number' ? json.slice(offset, offset + length) : value),
      onError(code, offset) {
        const name = printParseErrorCode(code);
        const lines = body.slice(0, offset - Number(isFragment)).split(/\r\n?|\n/);
        const where = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
        throw new Error(`That is not valid JSON: ${parseErrorWords(name)} at ${where}. ${HINTS[name] ?? ''}`.trim());
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return roots[0] ?? null;
}

function fromToml(value: unknown, depth = 0): Value {
  if (depth > limits.nesting) throw new NestingError();
  if (Array.isArray(value)) return value.map((item) => fromToml(item, depth + 1));
  if (value instanceof Date) return value.toISOString();
  if (isObject(value)) return new Map(Object.entries(value).map(([key, item]) => [key, fromToml(item, depth + 1)]));
  return typeof value === 'boolean' ? value : String(value);
}

function readToml(text: string): Value {
  try {
    return fromToml(parseToml(text, { integersAsBigInt: true }));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold secrets.
    const words = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new Error(`That is not valid TOML: ${words} at line ${error.line}, column ${error.column}.`);
  }
}

const TOML_START = /^\s*(?:#|\[\[?[ \t]*[A-Za-z_]|[\w.-]+[ \t]*=)/;

export function readDocument(written: string): Value {
  const text = written.replace(/^\ufeff/, '').replace(/^[ \t]*```\w*[ \t]*$/gm, blank);
  return TOML_START.test(text) ? readToml(text) : readJson(text);
}
