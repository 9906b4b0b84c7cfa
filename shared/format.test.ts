import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatProgress } from './api/operations';
import { clip, formatBytes, formatCount, formatDuration, plural } from './format';

test.each([
  [0, '0 B'],
  [1023, '1023 B'],
  [1024, '1.0 kB'],
  [102_390, '100 kB'],
  [1024 ** 2 - 1, '1.0 MB'],
  [256 * 1024 ** 2, '256 MB'],
])('%d bytes read %s', (bytes, text) => expect(formatBytes(bytes)).toBe(text));

test.each([
  [0.26, '0.3 ms'],
  [9.97, '10 ms'],
  [999.6, '1 s'],
  [1234, '1.23 s'],
  [600_000, '10 min'],
])('%d ms read %s', (ms, text) => expect(formatDuration(ms)).toBe(text));

test('counts are grouped as Intl groups them', () => {
  fc.assert(
    fc.property(fc.maxSafeNat(), (count) => formatCount(count) === count.toLocaleString('en-US')),
    { seed: 1 },
  );
  expect([plural(1, 'row'), plural(1000, 'row')]).toEqual(['1 row', '1,000 rows']);
});

test('clipping keeps to the length and never splits a character', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('a', '😀') }), fc.integer({ min: 1, max: 12 }), (text, length) => {
      const clipped = clip(text, length);
      expect(clipped.length).toBeLessThanOrEqual(length);
      expect(clipped.isWellFormed()).toBe(true);
      expect(clipped === text).toBe(text.length <= length);
    }),
    { seed: 1 },
  );
});

test('only the whole part of a count is grouped', () => {
  expect([1234567, -1234, 1234.56789].map(formatCount)).toEqual(['1,234,567', '-1,234', '1,234.56789']);
});

test('progress leaves out what the server did not give', () => {
  const given = [{ progress: 1200, total: 5000, message: 'Reading' }, { progress: 0.5 }];
  expect(given.map(formatProgress)).toEqual(['1,200 of 5,000 · Reading', '0.5']);
});
