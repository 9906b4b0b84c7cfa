import type { StatsLine } from '#shared/api/stats';
import { filterTerm } from '#shared/log/filter';
import { closeStats, setQuery, useLog } from '../../../state/log/view';
import { visibleText } from '../../../ui/visible-text';

/** A term cannot hold a quote, so such a value is found by a part of it. */
const exactTerm = (field: string, value: string) => filterTerm(field, value.includes('"') ? value : `=${value}`);

/** The filter terms that pick out a line's rows. */
export const termsOf = (line: StatsLine): string[] =>
  (['server', 'method', 'name'] as const).flatMap((field) => {
    const value = line[field];
    return value === undefined ? [] : [exactTerm(field, value)];
  });

export const keyOf = ({ server, method, name }: StatsLine): string => JSON.stringify([server, method, name]);

export const labelOf = ({ server, method, name }: StatsLine): string =>
  visibleText(`${method ?? server ?? 'All rows'} ${name ?? ''}`.trim());

/** Goes back to the log, with its filter narrowed by `terms`. */
export function showRows(terms: string[]): void {
  const { query } = useLog.getState();
  setQuery([query, ...terms.filter((term) => !` ${query} `.includes(` ${term} `))].join(' ').trim());
  closeStats();
}
