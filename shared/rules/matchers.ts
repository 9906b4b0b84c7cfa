// A few combinators that say where a parsed value departs from a shape. They cost a message almost nothing.
import { isObject } from '../json/value';
import { cite, type Mismatch } from './seen';

export type Matcher = (value: unknown) => Mismatch | undefined;

export const describeMismatch = (root: string, mismatch: Mismatch | undefined): string | undefined =>
  mismatch && `${root}${mismatch.path} is ${cite(mismatch.value)}, but must be ${mismatch.expected}.`;

export const within = (step: string, mismatch: Mismatch): Mismatch => ({ ...mismatch, path: step + mismatch.path });

export const when =
  (test: (value: unknown) => boolean, expected: string): Matcher =>
  (value) =>
    test(value) ? undefined : { path: '', value, expected };

export const string: Matcher = (value) =>
  typeof value === 'string' ? undefined : { path: '', value, expected: 'a string' };
export const number = when((value) => typeof value === 'number', 'a number');
export const integer = when(Number.isInteger, 'an integer');
export const count = when((value) => Number.isInteger(value) && (value as number) >= 0, 'an integer of 0 or more');
export const boolean = when((value) => typeof value === 'boolean', 'true or false');
export const present = when((value) => value !== undefined, 'present');

export const oneOf = (...values: unknown[]): Matcher => {
  const expected = values.length > 1 ? `one of ${values.join(', ')}` : cite(values[0]);
  return (value) => (values.includes(value) ? undefined : { path: '', value, expected });
};

export const arrayOf =
  (item: Matcher): Matcher =>
  (value) => {
    if (!Array.isArray(value)) return { path: '', value, expected: 'an array' };
    for (const [index, each] of value.entries()) {
      const mismatch = item(each);
      if (mismatch) return within(`[${index}]`, mismatch);
    }
    return undefined;
  };

export const recordOf =
  (member: Matcher): Matcher =>
  (value) => {
    if (!isObject(value)) return { path: '', value, expected: 'an object' };
    for (const key in value) {
      const mismatch = member(value[key]);
      if (mismatch) return within(`.${key}`, mismatch);
    }
    return undefined;
  };

export type Members = Record<string, Matcher>;

/** Unknown members are legal. */
export function object(required: Members = {}, optional: Members = {}): Matcher {
  const needed = Object.keys(required);
  const members = new Map(
    Object.entries({ ...optional, ...required }).map(([key, shape]) => [
      key,
      { shape, weight: Number(key in required) },
    ]),
  );
  return (value) => {
    if (!isObject(value)) return { path: '', value, expected: 'an object' };
    let found = 0;
    for (const key in value) {
      const member = members.get(key);
      const mismatch = member?.shape(value[key]);
      if (mismatch) return within(`.${key}`, mismatch);
      found += member?.weight ?? 0;
    }
    const missing = found < needed.length ? needed.find((key) => value[key] === undefined) : undefined;
    const mismatch = missing === undefined ? undefined : required[missing]?.(undefined);
    return mismatch && within(`.${missing}`, mismatch);
  };
}

/** An object whose `type` says which shape it has. */
export function byType(shapes: Members): Matcher {
  const typed = object({ type: oneOf(...Object.keys(shapes)) });
  return (value) => typed(value) ?? shapes[(value as { type: string }).type]?.(value);
}
