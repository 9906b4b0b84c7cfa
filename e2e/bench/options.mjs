import { parseArgs } from 'node:util';

export const USAGE = `Times the built Wirelens, and prints Markdown tables. It exits 1 if a scenario fails, not if a target is missed.

  --runs N       take the median of N runs (default: 3, and 1 with --wide)
  --only a,b     only these rows; "flood" also means "flood-10000" and "flood-100000"
  --list         print the names of the rows
  --peer FOLDER  use the official Inspector that is installed there, in place of a temporary copy
  --no-peer      leave the official Inspector out
  --quick        leave out its 50 MB result, which takes 90 s to fail
  --wide         in place of the default tables, other work at one size and at ten times that
  --huge         --wide, and also 1,000,000 exchanges
  --json FILE    also write every figure there`;

export function readOptions() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  const { values } = parseArgs({
    options: {
      runs: text,
      only: text,
      peer: text,
      json: text,
      list: flag,
      'no-peer': flag,
      quick: flag,
      wide: flag,
      huge: flag,
      help: flag,
    },
  });
  const wide = values.wide || values.huge;
  const runs = Number(values.runs ?? (wide ? 1 : 3));
  if (!Number.isInteger(runs) || runs < 1) throw new Error('--runs takes a whole number above 0.');
  return { ...values, wide, runs, only: values.only?.split(',') };
}

export function chooseRows(tables, only) {
  if (!only) return tables;
  const matches = (word, [name]) => `${name}-`.startsWith(`${word}-`);
  const unknown = only.find((word) => !tables.some(({ rows }) => rows.some((row) => matches(word, row))));
  if (unknown !== undefined) throw new Error(`No row is called "${unknown}". See --list, or --wide --list.`);
  return tables
    .map((table) => ({ ...table, rows: table.rows.filter((row) => only.some((word) => matches(word, row))) }))
    .filter(({ rows }) => rows.length > 0);
}
