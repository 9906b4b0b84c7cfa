// The log's filter language. One table drives parsing, completion and help; the engine evaluates the terms.
import { readTimeRange, type TimeRange } from '../stats/time-range';
import { ORIGINS, ROW_KINDS, type Origin } from './rows';

const IS_VALUES = ['error', 'ok', 'pending', 'cancelled', 'finding', 'noted', ...ROW_KINDS] as const;
export type IsValue = (typeof IS_VALUES)[number];
export type Comparison = '<' | '<=' | '=' | '>=' | '>';

type TextField = 'method' | 'name' | 'server' | 'status' | 'rule';
type AmountField = 'dur' | 'size' | 'row' | 'call';

export type Test =
  | { field: 'text' | TextField; text: string }
  | ({ field: 'time' } & TimeRange)
  | { field: 'is'; value: IsValue }
  | { field: 'dir'; value: 'in' | 'out' }
  | { field: 'origin'; value: Origin }
  | { field: AmountField; comparison: Comparison; amount: number };

/** A row matches when any of the tests does; `a,b` after a field gives two. All terms of a query must match. */
export interface Term {
  negated: boolean;
  tests: Test[];
}

export class FilterError extends Error {}

interface Field {
  help: string;
  examples: readonly string[];
  read(value: string): Test | undefined;
}

const textField = (field: TextField, help: string, ...examples: string[]): Field => ({
  help,
  examples,
  read: (text) => ({ field, text }),
});

function amountField(field: AmountField, units: Record<string, number>, help: string, ...examples: string[]): Field {
  const read = (value: string): Test | undefined => {
    const [, comparison = '=', digits, unit = ''] = /^(<=|>=|<|>|=)?(\d+(?:\.\d+)?)([a-z]*)$/.exec(value) ?? [];
    const scale = Object.hasOwn(units, unit) ? units[unit] : undefined;
    if (digits === undefined || scale === undefined) return undefined;
    return { field, comparison: comparison as Comparison, amount: Number(digits) * scale };
  };
  return { help, examples, read };
}

const choiceField = (field: 'is' | 'dir' | 'origin', help: string, examples: readonly string[]): Field => ({
  help,
  examples,
  read: (value) => (examples.includes(value) ? ({ field, value } as Test) : undefined),
});

export const FILTER_FIELDS: Record<string, Field> = {
  method: textField('method', 'The method contains this', 'tools/call'),
  name: textField('name', 'The tool, prompt or URI contains this'),
  server: textField('server', "The server's name contains this"),
  status: textField('status', 'HTTP status, error code or status word', '200', '4xx', '-32601', 'timeout'),
  is: choiceField('is', 'Outcome or kind of row', IS_VALUES),
  rule: textField('rule', 'The id of a broken rule contains this'),
  dir: choiceField('dir', 'Towards the server (out) or from it (in)', ['out', 'in']),
  origin: choiceField('origin', 'Who caused the row', ORIGINS),
  dur: amountField('dur', { '': 1, ms: 1, s: 1000, min: 60_000 }, 'Time to the response', '>100ms', '>1s', '<10ms'),
  size: amountField('size', { '': 1, b: 1, kb: 1024, mb: 1024 ** 2 }, 'Bytes in both directions', '>10kb', '>1mb'),
  time: {
    help: 'When the row began, counted from the first row',
    examples: ['2s..5s', '>1min', '<500ms'],
    read: (text) => {
      const range = readTimeRange(text);
      return range && { field: 'time', ...range };
    },
  },
  row: amountField('row', { '': 1 }, 'Row number', '>100'),
  call: amountField('call', { '': 1 }, 'A row and everything that belongs to it', '1'),
};

const TERM = /(-(?=\S))?(?:([a-z]+):)?(?:"([^"]*)"?(?!\S)|(\S*))/gi;

/** Matching ignores case. A word with an unknown prefix, such as a URL, is free text. Throws a `FilterError`. */
export function parseFilter(query: string): Term[] {
  return [...query.toLowerCase().matchAll(TERM)].flatMap(([whole, minus, name, quoted, bare = '']): Term[] => {
    const value = quoted ?? bare;
    const field = name !== undefined && Object.hasOwn(FILTER_FIELDS, name) ? FILTER_FIELDS[name] : undefined;
    if (!field) {
      // An error code such as -32601 is something to look for, not a negation.
      if (/^-32\d{3}$/.test(whole)) return [{ negated: false, tests: [{ field: 'text', text: whole }] }];
      const text = name === undefined ? value : whole.slice(minus ? 1 : 0);
      return text ? [{ negated: !!minus, tests: [{ field: 'text', text }] }] : [];
    }
    const tests = (quoted === undefined ? value.split(',') : [value]).filter(Boolean).map((part) => {
      const test = field.read(part);
      if (!test)
        throw new FilterError(`"${name}:${part}" is not a filter. After "${name}:" try ${field.examples.join(', ')}.`);
      return test;
    });
    return tests.length > 0 ? [{ negated: !!minus, tests }] : [];
  });
}

/** The values that occur in a log, by field. */
export type FilterVocabulary = Partial<Record<string, readonly string[]>>;

export interface FilterCompletion {
  label: string;
  help: string;
  /** The whole query once this is accepted. */
  query: string;
}

const NEEDS_QUOTES = /[\s,"]/;

/** The term that finds `value` in a field. A term cannot hold a quote, so it takes the longest part without one. */
export function filterTerm(field: string, value: string): string {
  const text = value.split('"').reduce((longest, part) => (part.length > longest.length ? part : longest));
  return `${field}:${NEEDS_QUOTES.test(text) ? `"${text}"` : text}`;
}

/** Completes the last word of `query`. */
export function completeFilter(query: string, vocabulary: FilterVocabulary): FilterCompletion[] {
  const word = query.split(/\s/).at(-1)?.replace(/^-/, '') ?? '';
  const head = query.slice(0, query.length - word.length);
  const typed = word.toLowerCase();
  return Object.entries(FILTER_FIELDS).flatMap(([name, { help, examples }]) => {
    const prefix = `${name}:`;
    if (!typed.startsWith(prefix))
      return prefix.startsWith(typed) ? [{ label: prefix, help, query: head + prefix }] : [];
    const earlier = word.slice(prefix.length, Math.max(word.lastIndexOf(',') + 1, prefix.length));
    const part = typed.slice(prefix.length + earlier.length);
    return (vocabulary[name] ?? examples)
      .filter((value) => value.toLowerCase().includes(part) && value.toLowerCase() !== part)
      .filter((value) => !earlier || !NEEDS_QUOTES.test(value))
      .slice(0, 30)
      .map((value) => ({
        label: prefix + value,
        help,
        query: `${head}${earlier ? prefix + earlier + value : filterTerm(name, value)} `,
      }));
  });
}
