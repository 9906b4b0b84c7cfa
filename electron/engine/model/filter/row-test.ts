import type { Comparison, IsValue, Test } from '#shared/log/filter';
import { isErrorState, statusLabel } from '#shared/log/rows';
import { microsSince } from '#shared/stats/time-range';
import type { Column } from '../../system/column';
import type { Log } from '../log';
import type { LogIndex } from '../log-index';

export type RowTest = (row: number) => boolean;

const COMPARE: Record<Comparison, (a: number, b: number) => boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '=': (a, b) => a === b,
  '>=': (a, b) => a >= b,
  '>': (a, b) => a > b,
};

/** Judges each distinct value of a column once. */
function byValue(column: Column, judge: (value: number) => boolean): RowTest {
  const known: boolean[] = [];
  return (row) => {
    const value = column.get(row);
    return (known[value] ??= judge(value));
  };
}

/** A word contains the text, or after `=` is the text. */
const wordMatches = (word: string, text: string): boolean =>
  text.startsWith('=') ? word.toLowerCase() === text.slice(1) : word.toLowerCase().includes(text);

function isTest(log: Log, value: IsValue): RowTest {
  const { rows, findings } = log.index;
  if (value === 'noted') return (row) => Boolean(log.notes()?.[row]);
  if (value === 'finding') return (row) => findings.has(row);
  if (value === 'error') return (row) => isErrorState(rows.state(row));
  if (value === 'ok' || value === 'pending' || value === 'cancelled') return (row) => rows.state(row) === value;
  return (row) => rows.kind(row) === value;
}

function statusTest({ rows }: LogIndex, text: string): RowTest {
  const [low, high] = /^\dxx$/.test(text)
    ? [Number(text[0]) * 100, Number(text[0]) * 100 + 99]
    : [Number(text), Number(text)];
  const within = (code: number) => code !== 0 && code >= low && code <= high;
  if (!Number.isNaN(low)) return (row) => within(rows.httpStatus.get(row)) || within(rows.errorCode.get(row));
  return (row) => {
    const state = rows.state(row);
    return state !== 'none' && (state === text || statusLabel({ state }).toLowerCase() === text);
  };
}

/** Any test but free text, which needs the file. */
export function rowTest(log: Log, test: Test): RowTest {
  const { index } = log;
  const { rows } = index;
  switch (test.field) {
    case 'is':
      return isTest(log, test.value);
    case 'dir':
      return (row) => rows.direction(row) === test.value;
    case 'origin':
      return (row) => index.originOf(row) === test.value;
    case 'time':
      return (row) => {
        const at = microsSince(rows.time.get(1), rows.time.get(row));
        return at >= test.from && at < test.to;
      };
    case 'status':
      return statusTest(index, test.text);
    case 'rule': {
      const matches = (rule: string) => rule.includes(test.text);
      return (row) => index.findings.has(row, matches);
    }
    case 'server':
      return byValue(rows.connection, (number) => wordMatches(index.conversation(number)?.label ?? '', test.text));
    case 'text':
    case 'method':
    case 'name':
      return byValue(test.field === 'name' ? rows.name : rows.method, (word) =>
        wordMatches(rows.words.at(word), test.text),
      );
    default: {
      const amounts = {
        dur: (row: number) => rows.durationMs(row) ?? NaN,
        size: (row: number) => rows.size.get(row),
        row: (row: number) => row,
        call: (row: number) => rows.root(row),
      };
      const amountOf = amounts[test.field];
      const compare = COMPARE[test.comparison];
      return (row) => compare(amountOf(row), test.amount);
    }
  }
}
