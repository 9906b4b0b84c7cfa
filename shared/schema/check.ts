import { dereference, validate, type Schema, type SchemaDraft } from '@cfworker/json-schema';
import type { Verdict } from '../api/calls';
import { clip, errorMessage } from '../format';
import { asString, dig, isObject } from '../json/value';
import { problemsOf } from './problems';

const MAX_PROBLEMS = 100;

const DRAFTS = new Map<string, SchemaDraft>([
  ['draft-04/', '4'],
  ['draft-06/', '7'],
  ['draft-07/', '7'],
  ['draft/2019-09/', '2019-09'],
  ['draft/2020-12/', '2020-12'],
  ['', '2020-12'],
]);

/** MCP reads a schema that names no dialect as 2020-12. */
function draftOf(dialect: string | undefined): SchemaDraft | undefined {
  if (dialect === undefined) return '2020-12';
  const name = /^https?:\/\/json-schema\.org\/(.*)schema#?$/.exec(dialect)?.[1];
  return name === undefined ? undefined : DRAFTS.get(name);
}

function whyUnchecked(error: unknown): string {
  const message = errorMessage(error);
  if (error instanceof RangeError) return 'The schema or the value is nested too deeply, or a $ref leads to itself.';
  if (error instanceof SyntaxError) return `The schema has a pattern that cannot be run. ${clip(message, 200)}`;
  const reference = /^Unresolved \$\w+ (".*?")\./.exec(message)?.[1];
  return reference
    ? `The schema refers to ${clip(reference, 200)}, which it does not contain.`
    : `The schema is malformed: ${clip(message, 200)}`;
}

function run(schema: Schema | boolean, value: unknown, draft: SchemaDraft): Verdict {
  const lookup = dereference(schema);
  let result;
  try {
    result = validate(value, schema, draft, lookup, false);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // The validator also overflows the stack when it gathers very many errors, so ask for the first alone.
    result = validate(value, schema, draft, lookup, true);
  }
  if (result.valid) return { state: 'valid' };
  return { state: 'invalid', problems: problemsOf(result.errors, { schema, value, lookup }, MAX_PROBLEMS) };
}

/** Runs the schema's patterns and recursion, so the caller sets a time limit. */
export function checkValue(schema: unknown, value: unknown): Verdict {
  if (!isObject(schema) && typeof schema !== 'boolean')
    return { state: 'unchecked', reason: 'The schema is not an object.' };
  const dialect = asString(dig(schema, '$schema'));
  const draft = draftOf(dialect);
  if (!draft) return { state: 'unchecked', reason: `The dialect ${clip(dialect ?? '', 200)} is not supported.` };
  try {
    // The validator writes into the schema that it is given.
    return run(structuredClone(schema), value, draft);
  } catch (error) {
    return { state: 'unchecked', reason: whyUnchecked(error) };
  }
}
