import fc from 'fast-check';
import { expect, test } from 'vitest';
import { latencyOf } from './latency';
import { readTimeRange, timeRangeIn, withTimeRange } from './time-range';

const duration = fc.oneof(
  fc.nat(5),
  fc.nat(1e9).map((micros) => micros / 1000),
);

test('percentiles and bins agree with a plain sort', () => {
  fc.assert(
    fc.property(fc.array(duration, { minLength: 1, maxLength: 400, size: 'max' }), (samples) => {
      const sorted = samples.toSorted((a, b) => a - b);
      const covering = (percent) => sorted.find((_, index) => (index + 1) * 100 >= percent * sorted.length);
      const { histogram, ...figures } = latencyOf(Float64Array.from(samples));
      expect(figures).toEqual({
        samples: sorted.length,
        min: sorted[0],
        p50: covering(50),
        p95: covering(95),
        p99: covering(99),
        max: sorted.at(-1),
      });
      const counts = histogram.map(({ count }) => count);
      expect(counts).toEqual(histogram.map(({ from, to }) => sorted.filter((ms) => ms >= from && ms < to).length));
      expect(counts.reduce((sum, count) => sum + count)).toBe(sorted.length);
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('no samples have no latency', () => expect(latencyOf(new Float64Array())).toBeUndefined());

test.each([
  ['500ms..1.5min', { from: 500_000, to: 90_000_000 }],
  ['1..2', { from: 1e6, to: 2e6 }],
  ['>=1h', { from: 3.6e9, to: Infinity }],
  ['<2s', { from: -Infinity, to: 2e6 }],
  ['5s', undefined],
  ['3s..2s', undefined],
  ['1x..2s', undefined],
])('the time range %s', (text, range) => expect(readTimeRange(text)).toEqual(range));

test('a range replaces the one in a query, and reads back to the microsecond', () => {
  const rest = 'is:error "a  time:1..2 b" -time:3..4';
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1 }), (from, length) => {
      const range = { from, to: from + length };
      const query = withTimeRange(`TIME:>9s ${rest}`, range);
      expect(timeRangeIn(query)).toEqual(range);
      expect(withTimeRange(query)).toBe(rest);
    }),
    { seed: 8 },
  );
});
