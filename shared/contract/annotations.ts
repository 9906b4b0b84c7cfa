// Compares the keywords that no validator acts on.
import { canonicalText } from './canonical';
import { printTree } from '../json/tree';
import type { SchemaParts } from './alternatives';
import { CONSTRAINT_KEYWORDS } from './constraints';
import { listed, missingFrom, revised, transition, type Note } from './difference';
import type { SchemaDocument } from './document';

const STRUCTURAL = new Set(
  'type enum const allOf anyOf properties required additionalProperties items prefixItems additionalItems $defs definitions'.split(
    ' ',
  ),
);

/** By keyword, from the canonical text of each value to its own. */
export function annotationsOf(document: SchemaDocument, alternatives: SchemaParts[]): Map<string, Map<string, string>> {
  const annotations = new Map<string, Map<string, string>>();
  for (const part of new Set(alternatives.flat())) {
    for (const [keyword, value] of document.members(part)) {
      if (STRUCTURAL.has(keyword) || CONSTRAINT_KEYWORDS.has(keyword)) continue;
      const values = annotations.get(keyword) ?? new Map<string, string>();
      annotations.set(keyword, values.set(canonicalText(value), printTree(value)));
    }
  }
  return annotations;
}

type Annotations = ReturnType<typeof annotationsOf>;

export function compareAnnotations(before: Annotations, after: Annotations, note: Note): void {
  for (const keyword of new Set([...before.keys(), ...after.keys()])) {
    const [old, now] = [before.get(keyword), after.get(keyword)];
    if (old && old.size === now?.size && missingFrom(old, now.keys()).length === 0) continue;
    const quoted = transition(keyword, old && listed([...old.values()]), now && listed([...now.values()]));
    // A server refuses a call that lacks a header which it expects.
    if (keyword === 'x-mcp-header') note(now ? 'narrows' : 'extends', quoted);
    else if (keyword === 'default' || keyword === 'deprecated') note('extends', quoted);
    else note('cosmetic', revised(keyword, old, now));
  }
}
