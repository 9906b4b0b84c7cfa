import { dereference, validate, type Schema, type SchemaDraft } from '@cfworker/json-schema';
import type { Validation } from './validation';
import { clip, errorMessage } from '../format';
import { asString, dig, isObject } from '../json/value';
import { correctMultiples, holdsLargeNumber, parseExactly, type Operands, type Texts } from './large-numbers';
import { problemsOf } from './problems';

const MAX_PROBLEMS = 100;

const DRAFTS = new Map<string | undefined, SchemaDraft>([
  ['draft-04/', '4'],
  ['draft-06/', '7'],
  ['draft-07/', '7'],
  ['draft/2019-09/', '2019-09'],
  ['draft/2020-12/', '2020-12'],
  ['', '2020-12'],
]);

/** MCP reads a schema that names no dialect as 2020-12. */
const draftOf = (dialect: string | undefined): SchemaDraft | undefined =>
  dialect === undefined ? '2020-12' : DRAFTS.get(/^https?:\/\/json-schema\.org\/(.*)schema#?$/.exec(dialect)?.[1]);

function whyUnchecked(error: unknown): string {
  const message = errorMessage(error);
  if (error instanceof RangeError) return 'The schema or the value is nested too deeply, or a $ref leads to itself.';
  if (error instanceof SyntaxError) return `The schema has a pattern that cannot be run. ${clip(message, 200)}`;
  const reference = /^Unresolved \$\w+ (".*?")\./.exec(message)?.[1];
  return reference
    ? `The schema refers to ${clip(reference, 200)}, which it does not contain.`
    : `The schema is malformed: ${clip(message, 200)}`;
}

function run({ value, digits, ...operands }: Operands, draft: SchemaDraft): Validation {
  const schema = operands.schema as Schema | boolean;
  const lookup = dereference(schema);
  if (digits) correctMultiples([...new Set(Object.values(lookup))], digits);
  // A format only describes: no dialect requires a value to fit it, and from 2019-09 on it must not count by default.
  const options = { draft, formatAssertions: false };
  let result;
  try {
    result = validate(value, schema, { ...options, shortCircuit: false }, lookup);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // The validator also overflows the stack when it gathers very many errors, so ask for the first alone.
    result = validate(value, schema, { ...options, shortCircuit: true }, lookup);
  }
  if (result.valid) return { state: 'valid' };
  return { state: 'invalid', problems: problemsOf(result.errors, { schema, value, lookup }, MAX_PROBLEMS) };
}

/**
 * Runs the schema's patterns and recursion, so the caller sets a time limit. `texts` gives both as they were written,
 * and is called only if parsing may have rounded the value.
 */
export function checkValue(schema: unknown, value: unknown, texts?: () => Partial<Texts>): Validation {
  if (!isObject(schema) && typeof schema !== 'boolean')
    return { state: 'unchecked', reason: 'The schema is not an object.' };
  const dialect = asString(dig(schema, '$schema'));
  const draft = draftOf(dialect);
  if (!draft) return { state: 'unchecked', reason: `The dialect ${clip(dialect ?? '', 200)} is not supported.` };
  try {
    const written = texts && holdsLargeNumber(value) ? texts() : {};
    if (written.schema && written.value)
      return run(parseExactly({ schema: written.schema, value: written.value }), draft);
    // The validator writes into the schema that it is given.
    return run({ schema: structuredClone(schema), value }, draft);
  } catch (error) {
    return { state: 'unchecked', reason: whyUnchecked(error) };
  }
}
