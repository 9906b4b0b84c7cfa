import { printTree } from '../json/tree';
import { rootField } from './fields';
import { startValue } from './initial-draft';

/** What an untouched form sends. `optionalDefaults` also fills in optional fields, as elicitation asks. */
export function initialValue(schemaText: string, options?: { optionalDefaults?: boolean }): string {
  const value = startValue(rootField(schemaText), options);
  return value ? printTree(value) : '{}';
}
