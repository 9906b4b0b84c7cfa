/** `compute`, with its results kept. In a `WeakMap`, a result lasts only as long as its key. */
export function remembered<Key, Result>(
  compute: (key: Key) => Result,
  results: { get(key: Key): NoInfer<Result> | undefined; set(key: Key, result: NoInfer<Result>): unknown } = new Map(),
): (key: Key) => Result {
  return (key) => {
    let result = results.get(key);
    if (result === undefined) results.set(key, (result = compute(key)));
    return result;
  };
}
