/** Sorted, disjoint, inclusive ranges of row ids. */
export type RowRanges = readonly (readonly [first: number, last: number])[];

/** Some rows of the log: those that pass `query` and, if `ranges` is given, lie in one of them. */
export interface RowScope {
  query: string;
  ranges?: RowRanges;
}
