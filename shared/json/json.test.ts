import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { limits } from '../limits';
import { objectText, withDefault, withoutValue, withValue } from './edit';
import { compactJson, prettyJson } from './layout';
import { entriesAt, itemsAt, textAt } from './spans';
import { syntaxProblem } from './syntax';
import { memberOf, NestingError, parseTree, printTree } from './tree';
import { dig, tryParse } from './value';

fc.configureGlobal({ seed: 1, numRuns: 200 });

const string = fc.string({ unit: fc.constantFrom('a', 'b', '"', '\\', ' ', '\n', '{', ']', ',', ':', 'é', '😀') });
const scalar = fc.oneof(
  string.map((text) => JSON.stringify(text)),
  fc.constantFrom('9007199254740993', '1.10', '-0', '1E+400', '"\\u0041"', 'true', 'false', 'null'),
);
const commas = (lists) => lists.flatMap((tokens, index) => (index ? [',', ...tokens] : tokens));
const { value: tokens } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    scalar.map((token) => [token]),
    fc.array(tie('value'), { maxLength: 3 }).map((items) => ['[', ...commas(items), ']']),
    fc
      .array(fc.tuple(fc.oneof(string, fc.constant('twice')), tie('value')), { maxLength: 4 })
      .map((members) => ['{', ...commas(members.map(([key, value]) => [JSON.stringify(key), ':', ...value])), '}']),
  ),
}));
const spaces = fc.array(fc.constantFrom('', ' ', '\r\n', '\t'), { minLength: 1 });
const document = fc.tuple(tokens, spaces).map(([parts, gaps]) => ({
  compact: parts.join(''),
  spaced: gaps[0] + parts.map((part, index) => part + gaps[index % gaps.length]).join(''),
}));

function* walk(value, path = []) {
  yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    yield* walk(child, [...path, key]);
  }
}
const forAllDocuments = (check) => fc.assert(fc.property(document, check));
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

describe('spans', () => {
  test('every path leads to the value that JSON.parse puts there', () =>
    forAllDocuments(({ spaced }) => {
      for (const [path, value] of walk(JSON.parse(spaced))) expect(JSON.parse(textAt(spaced, ...path))).toEqual(value);
    }));

  test('digits, order and duplicate keys survive', () => {
    expect(entriesAt('{"2":1.10,"1":9007199254740993,"2":[ ]}')).toEqual([
      ['2', '1.10'],
      ['1', '9007199254740993'],
      ['2', '[ ]'],
    ]);
  });

  test('an index is not a key, and a scalar has no children', () => {
    expect(textAt('{"0":1}', 0)).toBeUndefined();
    expect(textAt('[1]', '0')).toBeUndefined();
    expect(textAt('"[1]"', 0)).toBeUndefined();
    expect(itemsAt('{"a":{"b":1}}', 'a')).toEqual([]);
  });

  test('a key is found however it is spelled, and not by its start', () => {
    const text = String.raw`{"ab":1,"\u0061":2,"a\\":3,"":4,"a\"b":5}`;
    expect(['ab', 'a', 'a\\', '', 'a"b', 'abc'].map((key) => textAt(text, key))).toEqual([
      '1',
      '2',
      '3',
      '4',
      '5',
      undefined,
    ]);
  });

  test('depth costs no stack', () => {
    expect(textAt(`{"deep":${nested(100_000)},"after":1}`, 'after')).toBe('1');
  });
});

describe('layout', () => {
  test('only white space changes', () =>
    forAllDocuments(({ compact, spaced }) => {
      expect(compactJson(spaced)).toBe(compact);
      expect(compactJson(prettyJson(spaced))).toBe(compact);
    }));

  test('indents as JSON.stringify does', () =>
    fc.assert(
      fc.property(fc.jsonValue(), (value) => {
        expect(prettyJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
      }),
    ));

  test('stops early with a prefix of the whole', () => {
    const text = JSON.stringify(Array.from({ length: 1000 }, (_, n) => n));
    expect(prettyJson(text, 10)).toBe('[\n  0,\n  1');
  });

  test('deep nesting takes linear space', () => {
    expect(prettyJson(nested(4000)).length).toBeLessThan(2.1 * prettyJson(nested(2000)).length);
  });
});

describe('tree', () => {
  test('prints back what it read', () =>
    forAllDocuments(({ compact, spaced }) => {
      expect(printTree(parseTree(spaced))).toBe(compact);
    }));

  test('the last duplicate counts', () => {
    expect(memberOf(parseTree('{"a":1,"a":2.0}'), 'a')).toEqual({ type: 'number', text: '2.0' });
  });

  test('refuses one level past the limit', () => {
    expect(parseTree(nested(limits.nesting)).type).toBe('array');
    expect(() => parseTree(nested(limits.nesting + 1))).toThrow(NestingError);
  });
});

describe('edit', () => {
  test('a member added to any object reads back, and taking it out restores the rest', () =>
    forAllDocuments(({ compact, spaced }) => {
      for (const [path, value] of walk(JSON.parse(spaced))) {
        if (value?.constructor !== Object) continue;
        const edited = withValue(spaced, [...path, 'new', 'inner'], '1.10');
        expect(tryParse(edited)).toBeDefined();
        expect(textAt(edited, ...path, 'new')).toBe('{"inner":1.10}');
        expect(compactJson(withoutValue(edited, [...path, 'new']))).toBe(compact);
      }
    }));

  test('replacing a value keeps the bytes around it', () => {
    expect(withValue('{ "a" : 1.10, "b":[1, 2] }', ['b', 1], 'null')).toBe('{ "a" : 1.10, "b":[1, null] }');
  });

  test('a path into a non-object changes nothing', () => {
    expect(withValue('{"a":[1]}', ['a', 'b', 'c'], '1')).toBe('{"a":[1]}');
  });

  test('a default leaves null alone', () => {
    expect(withDefault('{"id":null}', ['id'], '1')).toBe('{"id":null}');
  });

  test('removing a key removes its duplicates', () => {
    expect(withoutValue('{"a":1,"b":2,"a":3}', ['a'])).toBe('{"b":2}');
  });

  test('keys are escaped and undefined members left out', () => {
    expect(objectText({ 'a"': '1', b: undefined })).toBe('{"a\\"":1}');
  });
});

describe('syntax', () => {
  const damaged = fc
    .tuple(document, fc.nat(), fc.nat(2), fc.constantFrom('', ',', '"', '}', '/', '\u00a0', '\u0001', '0', '-'))
    .map(([{ spaced }, seed, cut, insert]) => {
      const at = seed % spaced.length;
      return spaced.slice(0, at) + insert + spaced.slice(at + cut);
    });

  test('agrees with JSON.parse on what is JSON', () =>
    fc.assert(
      fc.property(damaged, (text) => {
        let parsed;
        try {
          parsed = JSON.parse(text);
        } catch {
          parsed = undefined;
        }
        expect(tryParse(text)).toEqual(parsed);
        expect(syntaxProblem(text) === undefined).toBe(parsed !== undefined);
      }),
      { numRuns: 1000 },
    ));

  test('says where the fault is', () => {
    expect(syntaxProblem('{\n "a": 1\n "b": 2}')).toBe('comma expected at line 3, column 2');
  });

  test('a comment is a fault', () => {
    expect(syntaxProblem('[1, /* one */]')).toMatch(/comment/);
  });

  test('endless nesting is refused without overflowing the stack', () => {
    expect(syntaxProblem('['.repeat(100_000))).toMatch(/nested more than/);
  });
});

test('dig sees own members only', () => {
  expect(dig({ a: { b: 1 } }, 'a', 'b')).toBe(1);
  expect(dig({}, 'constructor')).toBeUndefined();
});
