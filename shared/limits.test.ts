import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { limits } from './limits';

it('the manual states every limit, with its value', () => {
  const manual = readFileSync(new URL('../docs/security.md', import.meta.url), 'utf8');
  const stated = Array.from(manual.matchAll(/^\| `(\w+)` +\| ([\d,]+)( MB)? /gm), ([, name, digits, unit]) => [
    name,
    Number(digits.replaceAll(',', '')) * (unit ? 1024 * 1024 : 1),
  ]);
  expect(Object.fromEntries(stated)).toEqual(limits);
});
