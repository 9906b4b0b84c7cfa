// The value under a form. Edits share every untouched branch, which therefore keeps its text and is not drawn again.
import { quote } from '../json/edit';
import { decodeString } from '../json/spans';
import { syntaxProblem } from '../json/syntax';
import { NestingError, parseTree, printTree, type JsonNode } from '../json/tree';
import { tryParse } from '../json/value';

export type Draft = JsonNode & {
  /** The text of the field's own JSON editor. */
  typed?: string;
  /** Why `typed` is not JSON yet. It then goes into the whole text as it is. */
  fault?: string;
  /** The member's name is being typed, so it keeps its own row even while it spells a declared name. */
  renamed?: boolean;
};
export type Member = [name: string, value: Draft];

export const NULL: Draft = { type: 'null', text: 'null' };
export const stringDraft = (text: string): Draft => ({ type: 'string', text: quote(text) });
export const objectDraft = (members: Member[]): Draft => ({ type: 'object', members });
export const listDraft = (items: Draft[]): Draft => ({ type: 'array', items });

export const membersOf = (draft?: Draft): Member[] => (draft?.type === 'object' ? draft.members : []);
export { itemsOf, stringOf } from '../json/tree';

/** Accepts any text. */
export function readDraft(text: string): Draft {
  let fault = syntaxProblem(text);
  try {
    if (!fault) return parseTree(text);
  } catch (error) {
    if (!(error instanceof NestingError)) throw error;
    fault = error.message;
  }
  return { type: 'null', text, typed: text, fault };
}

/** Equal for two spellings of one string, such as `"é"` and `"\u00e9"`. */
export function identity(draft: Draft): string {
  const text = printTree(draft);
  return draft.type === 'string' && text.includes('\\') ? quote(decodeString(text)) : text;
}

export const isNumberText = (text: string): boolean => typeof tryParse(text) === 'number';

/** Text that is no number goes out as a string, so that a bad call can be tried. */
export const numberDraft = (text: string): Draft => (isNumberText(text) ? { type: 'number', text } : stringDraft(text));

/** Where the value of each declared name is. Of duplicate keys the last one counts, as in `JSON.parse`. */
export const memberPlaces = (members: Member[]): Map<string, number> =>
  new Map(members.flatMap(([name, value], at) => (value.renamed ? [] : [[name, at]])));

/** Sets or removes a declared member. A new one goes where `order` puts it, whatever was filled in first. */
export function withMember(members: Member[], name: string, value: Draft | undefined, order: string[]): Member[] {
  const at = memberPlaces(members).get(name);
  if (at !== undefined) return value ? members.with(at, [name, value]) : members.toSpliced(at, 1);
  if (!value) return members;
  const earlier = new Set(order.slice(0, order.indexOf(name)));
  return members.toSpliced(members.findLastIndex(([other]) => earlier.has(other)) + 1, 0, [name, value]);
}

/** A list has no holes: an unset position is dropped from the end, and is null before a set one. */
export function withPosition(items: Draft[], at: number, value: Draft | undefined): Draft[] {
  if (!value && at >= items.length - 1) return items.slice(0, at);
  return Array.from({ length: Math.max(items.length, at + 1) }, (_, i) => (i === at ? value : items[i]) ?? NULL);
}
