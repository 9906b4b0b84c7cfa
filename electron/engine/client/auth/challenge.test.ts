import fc from 'fast-check';
import { expect, test } from 'vitest';
import { challengeOf, mayBeOAuth } from './challenge';

const read = (...values) =>
  challengeOf({ headers: values.map((value) => ['WWW-Authenticate', value]), address: '127.0.0.1' });

test('a Bearer challenge is found behind another, in any case and quoting', () => {
  const challenge = read('Basic realm="scope=wrong, Bearer"', 'bearer Scope = "a b", error=invalid_token');
  expect(challenge).toMatchObject({
    schemes: ['basic', 'bearer'],
    scope: 'a b',
    error: 'invalid_token',
    fromPublic: false,
  });
});

test('only another scheme rules OAuth out', () => {
  expect([read(), read('DPoP algs="ES256"'), read('Basic realm="Bearer"')].map(mayBeOAuth)).toEqual([
    true,
    true,
    false,
  ]);
});

test('a quoted description comes back whole, and cannot pass for a parameter', () => {
  const property = fc.property(fc.string({ minLength: 1 }), (text) => {
    const description = `${text}", scope="forged`;
    const challenge = read(`Bearer error_description="${description.replace(/["\\]/g, '\\$&')}", scope="real"`);
    expect(challenge).toMatchObject({ description, scope: 'real' });
  });
  fc.assert(property, { seed: 7 });
});
