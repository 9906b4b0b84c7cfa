import fc from 'fast-check';
import { expect, test } from 'vitest';
import { completionParams, entryForm, fillingOf, paramsOf } from './form';
import { expandTemplate, matchTemplate, templateSchema } from './uri-template';

const VALUES = '{"a":"x/y z","n":1.10,"list":["p","q"],"map":{"k":"v"},"none":[],"nil":null,"empty":""}';

test.each([
  ['{a}', 'x%2Fy%20z'],
  ['{+a}', 'x/y%20z'],
  ['{#a,n}', '#x/y%20z,1.10'],
  ['{.list*}', '.p.q'],
  ['{/list*,a:1}', '/p/q/x'],
  ['{;n,empty}', ';n=1.10;empty'],
  ['{?list,map*,none,nil,constructor}', '?list=p,q&k=v'],
  ['?b{&list*,empty}', '?b&list=p&list=q&empty='],
])('%s expands to %s', (template, uri) => {
  expect(expandTemplate(template, VALUES)).toBe(uri);
});

test('only a variable that would leave a hole is required', () => {
  expect(JSON.parse(templateSchema('x://{a:3}/{+b}{/c*}{?a,d}'))).toMatchObject({
    properties: { a: { type: 'string' }, c: { type: 'array' }, d: { type: 'string' } },
    required: ['a', 'b'],
  });
});

test('an expanded URI gives its variables back', () => {
  const word = fc.string({ unit: 'grapheme', minLength: 1 });
  const values = fc.record({ a: word, b: fc.array(word, { minLength: 1 }), c: word, d: word }, { requiredKeys: ['a'] });
  const template = 'x://host/{a}/in{/b*}{?c,d}';
  fc.assert(
    fc.property(values, (value) => {
      const uri = expandTemplate(template, JSON.stringify(value));
      expect(JSON.parse(matchTemplate(template, uri) ?? 'null')).toEqual(value);
    }),
    { seed: 1 },
  );
  expect(matchTemplate('file:///{+path}.md', 'file:///a.md/b.md')).toBe('{"path":"a.md/b"}');
  expect(matchTemplate('x://a/{id}', 'x://b/1')).toBeUndefined();
  expect(matchTemplate('x://a/{id}', 'x://a/%')).toBeUndefined();
});

test('params refill the form that made them, without the _meta that was added', () => {
  const filling = { values: '{"n":9007199254740993}', meta: '{"t":1.10}', asTask: true };
  const params = paramsOf(entryForm('tools', '{"name":"t"}'), filling);
  expect(params).toBe('{"name":"t","arguments":{"n":9007199254740993},"task":{},"_meta":{"t":1.10}}');
  expect(fillingOf(params.replace('1.10', '1.10,"progressToken":4'))).toEqual(filling);
});

test('completion passes the other arguments, in the revisions that have a context', () => {
  const form = entryForm('templates', '{"uriTemplate":"x://{a}/{b}"}');
  const ask = (revision: string) =>
    JSON.parse(completionParams(form, { name: 'b', value: '' }, '{"a":"1","b":"2"}', revision));
  const plain = { ref: { type: 'ref/resource', uri: 'x://{a}/{b}' }, argument: { name: 'b', value: '' } };
  expect(ask('2025-03-26')).toEqual(plain);
  expect(ask('2025-06-18')).toEqual({ ...plain, context: { arguments: { a: '1' } } });
});
