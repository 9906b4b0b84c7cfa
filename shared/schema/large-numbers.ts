// The validator works on doubles, and beyond 2^53 one double stands for many integers. So each such number is given a
// double of its own, in the true order, which makes bounds, `const`, `enum` and `uniqueItems` exact.
import { compareDecimals, isMultipleOf } from '../json/decimal';
import { numbersIn } from '../json/spans';
import { asArray, isObject } from '../json/value';

/** Leaves room for the doubles of the numbers above it. */
const CEILING = 1.79e308;

const isLarge = (number: number): boolean => Math.abs(number) > Number.MAX_SAFE_INTEGER;
const magnitudeOf = (token: string): string => token.replace('-', '');

export interface Texts {
  schema: string;
  value: string;
}

export interface Operands {
  schema: unknown;
  value: unknown;
  /** The true digits of each double that stands in for a number. */
  digits?: Map<number, string>;
}

export function holdsLargeNumber(value: unknown): boolean {
  for (const waiting = [value]; waiting.length > 0;) {
    const next = waiting.pop();
    if (typeof next === 'number' && isLarge(next)) return true;
    if (typeof next === 'object' && next !== null) for (const child of Object.values(next)) waiting.push(child);
  }
  return false;
}

const largeNumbersIn = (text: string) => [...numbersIn(text)].filter(({ token }) => isLarge(Number(token)));

export function parseExactly(texts: Texts): Operands {
  const [inSchema, inValue] = [largeNumbersIn(texts.schema), largeNumbersIn(texts.value)];
  const magnitudes = new Set([...inSchema, ...inValue].map(({ token }) => magnitudeOf(token)));
  const doubles = new Map<string, number>();
  let [last, double] = ['0', 0];
  for (const magnitude of [...magnitudes].toSorted((a, b) => Number(a) - Number(b) || compareDecimals(a, b))) {
    if (compareDecimals(magnitude, last) !== 0)
      double = Math.max(Math.min(Number(magnitude), CEILING), double * (1 + Number.EPSILON));
    doubles.set((last = magnitude), double);
  }
  const standIn = (token: string) => (token.startsWith('-') ? -1 : 1) * (doubles.get(magnitudeOf(token)) ?? 0);
  const parse = (text: string, numbers: typeof inValue): unknown => {
    const pieces = numbers.map(({ start, token }, at) => text.slice(numbers[at - 1]?.end, start) + standIn(token));
    return JSON.parse(pieces.join('') + text.slice(numbers.at(-1)?.end));
  };
  return {
    schema: parse(texts.schema, inSchema),
    value: parse(texts.value, inValue),
    digits: new Map([...inSchema, ...inValue].map(({ token }) => [standIn(token), token])),
  };
}

/** A stand-in has other factors than its number. Where that changes the answer to `multipleOf`, it is made an exception. */
export function correctMultiples(schemas: unknown[], digits: Map<number, string>): void {
  for (const schema of schemas) {
    if (!isObject(schema) || typeof schema.multipleOf !== 'number' || schema.multipleOf <= 0) continue;
    const { multipleOf } = schema;
    const [multiples, others]: [number[], number[]] = [[], []];
    for (const [double, token] of digits) {
      const truly = isMultipleOf(token, digits.get(multipleOf) ?? String(multipleOf));
      if (truly !== isMultipleOf(String(double), String(multipleOf))) (truly ? multiples : others).push(double);
    }
    if (multiples.length + others.length === 0) continue;
    delete schema.multipleOf;
    const anyOf = [{ multipleOf, not: { enum: others } }, { enum: multiples }];
    schema.allOf = [...asArray(schema.allOf), { anyOf }];
  }
}
