export interface SchemaProblem {
  /** A JSON Pointer into the value. For a missing property it names that property. */
  pointer: string;
  message: string;
}

/** `unchecked` means that the schema could not be run: it is broken, too deep or too slow. */
export type Validation =
  { state: 'valid' } | { state: 'invalid'; problems: SchemaProblem[] } | { state: 'unchecked'; reason: string };
