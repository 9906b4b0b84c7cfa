// What is masked depends on the release and on the server's settings, and is no part of a contract.
import { agreeButForMasks, numberAndMask, pairByMasks } from '../fixtures/masked';
import { parseTree, printTree, stringOf, type JsonNode } from '../json/tree';
import { hasMask } from '../secrets/masks';
import { canonicalText } from './canonical';

type Pair = [before: JsonNode, after: JsonNode];

function scalarsAgree(a: JsonNode, b: JsonNode): boolean {
  const [left, right] = [stringOf(a), stringOf(b)];
  return left !== undefined && right !== undefined ? agreeButForMasks(left, right) : numberAndMask(a, b);
}

/** The order of an enum or a union is no change, so an item's partner may stand anywhere. */
function alikeItems(before: JsonNode[], after: JsonNode[]): Pair {
  const [old, now] = [[...before], [...after]];
  const [oldTexts, nowTexts] = [old.map(canonicalText), now.map(canonicalText)];
  const pairs = pairByMasks(oldTexts, nowTexts, (a, b) => {
    const [left, right] = maskedAlike(parseTree(a), parseTree(b));
    return canonicalText(left) === canonicalText(right);
  });
  const places = new Map(nowTexts.map((text, at) => [text, at]));
  const taken = new Set([...oldTexts, ...pairs.values()]);
  // Those that are left have really changed, and may still hold a mask beside the change.
  const changed = nowTexts.flatMap((text, at) => (taken.has(text) ? [] : at)).reverse();
  for (const [at, item] of before.entries()) {
    const text = oldTexts[at] ?? '';
    if (places.has(text)) continue;
    const place = places.get(pairs.get(text) ?? '') ?? changed.pop() ?? -1;
    const partner = after[place];
    if (partner) [old[at], now[place]] = maskedAlike(item, partner);
  }
  return [
    { type: 'array', items: old },
    { type: 'array', items: now },
  ];
}

function alikeMembers(before: Map<string, JsonNode>, after: Map<string, JsonNode>): Pair {
  const pairs = pairByMasks([...before.keys()], [...after.keys()]);
  const [old, now] = [new Map(before), new Map(after)];
  for (const [key, value] of before) {
    const otherKey = pairs.get(key) ?? key;
    const partner = after.get(otherKey);
    if (!partner) continue;
    if (otherKey !== key) {
      old.delete(key);
      now.delete(otherKey);
    }
    const common = hasMask(otherKey) ? otherKey : key;
    const [left, right] = maskedAlike(value, partner);
    old.set(common, left);
    now.set(common, right);
  }
  return [
    { type: 'object', members: [...old] },
    { type: 'object', members: [...now] },
  ];
}

/** Where the two differ only by masks, both get the masked text, so that no report quotes the secret. */
export function maskedAlike(before: JsonNode, after: JsonNode): Pair {
  if (before.type === 'object' && after.type === 'object')
    return alikeMembers(new Map(before.members), new Map(after.members));
  if (before.type === 'array' && after.type === 'array')
    return hasMask(printTree(before) + printTree(after)) ? alikeItems(before.items, after.items) : [before, after];
  if (!scalarsAgree(before, after)) return [before, after];
  return hasMask(printTree(after)) ? [after, after] : [before, before];
}
