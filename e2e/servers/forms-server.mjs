// A stdio server with one tool for each form case, and for each awkward schema.
// It appends every tools/call line, exactly as it arrived, to the file named by its argument.
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const cases = JSON.parse(readFileSync(new URL('../cases/forms.json', import.meta.url), 'utf8'));
const range = (length, make) => Array.from({ length }, (_, at) => make(at));
const object = (properties, more) => ({ type: 'object', properties, ...more });
const required = (properties, more) => object(properties, { required: Object.keys(properties), ...more });
const string = { type: 'string' };

function fanOut(level) {
  const $defs = Object.fromEntries(range(60, (at) => [at, level({ $ref: `#/$defs/${at + 1}` })]));
  return required({ note: string, top: { $ref: '#/$defs/0' } }, { $defs: { ...$defs, 60: string } });
}

const schemas = {
  ...Object.fromEntries(cases.map(({ name, inputSchema }) => [name, inputSchema])),
  'hostile-deep': range(1000, () => 0).reduce((next) => required({ note: string, next }), string),
  'hostile-cycle': required(
    { note: string, loop: { $ref: '#/$defs/a' }, self: { $ref: '#' } },
    { $defs: { a: { $ref: '#/$defs/b' }, b: { $ref: '#/$defs/a' } } },
  ),
  'hostile-all-of': fanOut((next) => ({ allOf: [next, next] })),
  'hostile-any-of': fanOut((next) => ({ anyOf: [next, next] })),
  'hostile-required': fanOut((next) => required({ a: next, b: next, c: next })),
  'hostile-pattern': object({ note: { type: 'string', pattern: '^(a+)+$' } }),
  wide: object({
    city: { enum: range(10_000, (at) => `city-${at}`) },
    ...Object.fromEntries(range(500, (at) => [`field${at}`, string])),
  }),
  'odd-names': object(Object.fromEntries(['__proto__', '', 'a.b', 'a/b~'].map((name) => [name, { type: 'integer' }]))),
  shipment: object(
    {
      title: { type: 'string', minLength: 3, maxLength: 80, description: 'What the parcel holds, for the label.' },
      weight: { type: 'number', exclusiveMinimum: 0, default: 1.5 },
      note: { type: ['string', 'null'] },
      fragile: { type: 'boolean', default: false },
      by: { enum: ['post', 'pickup'], enumNames: ['By post', 'Picked up'] },
      extras: { type: 'array', items: { anyOf: ['Tracked', 'Insured'].map((title) => ({ const: title[0], title })) } },
      labels: { type: 'object', additionalProperties: string },
    },
    { required: ['title'], if: required({ by: { const: 'post' } }), then: required({ postcode: string }) },
  ),
};

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'forms', version: '1' },
  }),
  'tools/list': () => ({ tools: Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema })) }),
  'tools/call': () => ({ content: [{ type: 'text', text: 'Received.' }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === 'tools/call') appendFileSync(process.argv[2], `${line}\n`);
  if (id === undefined) continue;
  const answer = results[method]
    ? { result: results[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
