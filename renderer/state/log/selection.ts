import type { RowRanges } from '#shared/log/rows';

/** A row is selected when it is in a range and passes the filter, so selecting a million rows takes two numbers. */
export type Selection = RowRanges;

export const between = (one: number, other: number): Selection => [[Math.min(one, other), Math.max(one, other)]];

export const includes = (selection: Selection, id: number): boolean =>
  selection.some(([first, last]) => first <= id && id <= last);

export function toggled(selection: Selection, id: number): Selection {
  if (!includes(selection, id)) return [...selection, ...between(id, id)].sort(([a], [b]) => a - b);
  return selection
    .flatMap(([first, last]): Selection => [
      [first, Math.min(last, id - 1)],
      [Math.max(first, id + 1), last],
    ])
    .filter(([first, last]) => first <= last);
}
