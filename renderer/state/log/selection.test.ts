import fc from 'fast-check';
import { expect, test } from 'vitest';
import { between, includes, toggled } from './selection';

test('ranges behave as a set of ids, and stay sorted and disjoint', () => {
  const id = fc.integer({ min: 1, max: 12 });
  const all = Array.from({ length: 12 }, (_, index) => index + 1);
  fc.assert(
    fc.property(id, id, fc.array(id), (from, to, toggles) => {
      const model = new Set(all.filter((n) => n >= Math.min(from, to) && n <= Math.max(from, to)));
      for (const n of toggles) if (!model.delete(n)) model.add(n);
      const selection = toggles.reduce(toggled, between(from, to));
      const expected = all.filter((n) => model.has(n));
      expect(all.filter((n) => includes(selection, n))).toEqual(expected);
      expect(selection.flatMap(([first, last]) => all.slice(first - 1, last))).toEqual(expected);
    }),
    { seed: 1 },
  );
});
