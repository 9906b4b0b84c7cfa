import { exactDecimal } from '../json/decimal';
import { arrayText, objectText, quote } from '../json/edit';
import { decodeString } from '../json/spans';
import type { JsonNode } from '../json/tree';

/** One spelling for each JSON value, whatever its key order, escapes and way of writing numbers. */
export function canonicalText(node: JsonNode): string {
  if (node.type === 'array') return arrayText(node.items.map(canonicalText));
  if (node.type === 'object') {
    const members = [...new Map(node.members)].sort(([a], [b]) => (a < b ? -1 : 1));
    return objectText(members.map(([key, value]) => [key, canonicalText(value)]));
  }
  if (node.type === 'string') return node.text.includes('\\') ? quote(decodeString(node.text)) : node.text;
  if (node.type !== 'number') return node.text;
  return exactDecimal(node.text).replace(/e(\d)$/, (_all, zeros: string) => '0'.repeat(Number(zeros)));
}
