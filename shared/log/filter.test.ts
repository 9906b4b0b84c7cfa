import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { completeFilter, FILTER_FIELDS, FilterError, parseFilter } from './filter';

const testsOf = (query) => parseFilter(query).flatMap((term) => term.tests);
const labels = (query, vocabulary = {}) => completeFilter(query, vocabulary).map(({ label }) => label);

describe('parseFilter', () => {
  test('reads fields, amounts and negation', () => {
    expect(parseFilter('Method:tools/call is:error dur:>100ms -is:notification')).toEqual([
      { negated: false, tests: [{ field: 'method', text: 'tools/call' }] },
      { negated: false, tests: [{ field: 'is', value: 'error' }] },
      { negated: false, tests: [{ field: 'dur', comparison: '>', amount: 100 }] },
      { negated: true, tests: [{ field: 'is', value: 'notification' }] },
    ]);
  });

  test.each([
    ['dur:<=1.5s', 1500],
    ['dur:2min', 120_000],
    ['size:>10kB', 10_240],
    ['call:7', 7],
  ])('%s is %d', (query, amount) => expect(testsOf(query)).toMatchObject([{ amount }]));

  test.each([
    ['http://localhost/mcp', 'http://localhost/mcp'],
    ['constructor:x', 'constructor:x'],
    ['"two words"', 'two words'],
    ['"still typing', 'still typing'],
    ['"id":5', '"id":5'],
    ['-32601', '-32601'],
  ])('%s is free text', (query, text) => {
    expect(parseFilter(query)).toEqual([{ negated: false, tests: [{ field: 'text', text }] }]);
  });

  test('a comma means "or", unless quoted', () => {
    expect(testsOf('name:a,b').map(({ text }) => text)).toEqual(['a', 'b']);
    expect(testsOf('name:"a,b"').map(({ text }) => text)).toEqual(['a,b']);
  });

  test('a field with no value yet filters nothing', () => expect(parseFilter(' is: "" ')).toEqual([]));

  test.each(['is:broken', 'dur:fast', 'size:1constructor', 'dir:up'])('%s is refused with examples', (query) => {
    expect(() => parseFilter(query)).toThrow(new RegExp(`"${query}" is not a filter.*try`));
  });

  test('any query gives terms or a FilterError', () => {
    const piece = fc.constantFrom('is:', 'dur:', 'name:', '-', '"', ' ', ',', '>', '1', 'ok', '\\', 'İ');
    fc.assert(
      fc.property(fc.string({ unit: piece }), (query) => {
        try {
          return parseFilter(query).every((term) => term.tests.length > 0);
        } catch (error) {
          return error instanceof FilterError;
        }
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('completeFilter', () => {
  test('offers fields, then the values of this log', () => {
    expect(labels('')).toHaveLength(Object.keys(FILTER_FIELDS).length);
    expect(labels('is:ok me')).toEqual(['method:']);
    expect(completeFilter('x -method:CALL', { method: ['ping', 'tools/call'] })).toMatchObject([
      { query: 'x -method:tools/call ' },
    ]);
  });

  test('completes the last of several values', () => {
    expect(completeFilter('is:error,pen', {})).toMatchObject([{ query: 'is:error,pending ' }]);
  });

  test('every example is a filter', () => {
    for (const name of Object.keys(FILTER_FIELDS)) {
      for (const { query } of completeFilter(`${name}:`, {})) expect(testsOf(query)).toMatchObject([{ field: name }]);
    }
  });

  test('an accepted value is one test that finds that value, whatever a server named it', () => {
    const name = fc.string({ unit: fc.constantFrom('a', 'B', ' ', ',', '"', ':', '-', '\n') }).map((s) => `${s}x`);
    fc.assert(
      fc.property(name, (value) => {
        const tests = testsOf(completeFilter('name:', { name: [value] })[0].query);
        expect(tests).toMatchObject([{ field: 'name' }]);
        expect(value.toLowerCase()).toContain(tests[0].text);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
