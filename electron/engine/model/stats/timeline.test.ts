import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RowTable } from '../index/tables';
import { TimelineBuilder } from './timeline';

/** Every third row is an error. The timeline is built as the log grows, as in a window. */
function timelineOf(micros) {
  const rows = new RowTable();
  const builder = new TimelineBuilder(rows);
  for (const at of micros) {
    const row = rows.add(1.8e12 + at / 1000, 1, 'out');
    if (row % 3 === 0) rows.setState(row, 'error');
    if (row === 5) builder.build();
  }
  return builder.build();
}

test('each bucket counts exactly the rows between its edges, whatever the pauses', () => {
  const step = fc.oneof(fc.nat(2000), fc.nat(3e6), fc.nat(2e9), fc.integer({ min: -5e6, max: 0 }));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 300, size: 'max' }), (steps) => {
      const micros = [0];
      for (const length of steps) micros.push(Math.max(0, micros.at(-1) + length));
      const { edges, counts, errors } = timelineOf(micros);
      const within = (times) => counts.map((_, i) => times.filter((at) => at >= edges[i] && at < edges[i + 1]).length);
      expect(edges.slice(1).filter((edge, i) => !(edge > edges[i]))).toEqual([]);
      expect(counts).toEqual(within(micros));
      expect(errors).toEqual(within(micros.filter((_, i) => i % 3 === 2)));
    }),
    { seed: 8 },
  );
});

test('an idle hour between two bursts takes a twentieth of the strip', () => {
  const burst = (start) => Array.from({ length: 1000 }, (_, i) => start + i * 200);
  const { counts, idle } = timelineOf([...burst(0), ...burst(3.6e9)]);
  expect(counts.filter(Boolean).length).toBeGreaterThan(185);
  expect(idle.length).toBeGreaterThan(5);
});
