/** `name` and `context` are in lower case. */
export interface Searchable {
  name: string;
  /** Further words that find it, such as its kind and its server. */
  context: string;
}

const startsWord = (name: string, at: number) => at === 0 || !/[\p{L}\p{N}]/u.test(name.charAt(at - 1));

function hasInOrder(name: string, word: string): boolean {
  let at = 0;
  for (const letter of word) if ((at = name.indexOf(letter, at) + 1) === 0) return false;
  return true;
}

/** Lower is better, and `Infinity` is no match. */
function cost({ name, context }: Searchable, word: string): number {
  const at = name.indexOf(word);
  if (at === 0) return name.length === word.length ? 0 : 1;
  if (at > 0) return startsWord(name, at) ? 2 : 3;
  if (context.includes(word)) return 4;
  return hasInOrder(name, word) ? 5 : Infinity;
}

/** Those that match every word, best first. Equals keep their order. */
export function rank<Item extends Searchable>(items: Item[], query: string): Item[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return items
    .map((item) => ({ item, total: words.reduce((sum, word) => sum + cost(item, word), 0) }))
    .filter(({ total }) => total < Infinity)
    .sort((a, b) => a.total - b.total)
    .map(({ item }) => item);
}
