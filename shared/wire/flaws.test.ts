import fc from 'fast-check';
import { expect, it } from 'vitest';
import { firstFault } from '../json/fault';
import { tryParse } from '../json/value';
import { repliesIn } from './buried';
import { flawOf } from './flaws';

const reply = (result) => `{"jsonrpc":"2.0","id":7,"result":${result}}`;

it.each([
  [reply('{"a":NaN}'), 'holds NaN at column 39'],
  [reply('[-Infinity]'), 'holds -Infinity at column 35'],
  [reply('{\n"a":None}'), 'holds None at line 2, column 5'],
  [reply('"NaN\tx"'), 'U+0009 at column 38'],
  [reply('"C:\\Users"'), 'backslash at column 37'],
  [reply('[1, ]'), 'trailing comma'],
  [reply('{"a" 1}'), 'needs a colon at column 39'],
  [reply('"abc').slice(0, -1), 'breaks off inside a string'],
  [reply('{}').repeat(2), 'the second at column 37'],
  [`\uFEFF${reply('{}')}`, 'byte order mark'],
  [`\x1b[32m${reply('{}')}\x1b[0m`, 'ANSI'],
  [`\x1b[32mINFO\x1b[0m ${reply('{}')}`, 'other text'],
  [`${reply('{}')}Content-Length: 36`, 'Content-Length'],
  [Buffer.from(`\uFEFF${reply('{}')}`, 'utf16le').toString(), 'UTF-16'],
  [`event: message\ndata: ${reply('{}')}\n\n`, 'event of a stream'],
  ["{'jsonrpc': '2.0', 'id': 7, 'result': {'id': 8}}", 'single quote at column 2'],
  ['{"result":{"id":8,"a":NaN},"jsonrpc":"2.0","id":7}', 'NaN'],
])('explains %j, and finds its id', (text, what) => {
  expect(flawOf(text, tryParse(text)).what).toContain(what);
  expect(repliesIn(text)[0]).toEqual({ id: '7' });
});

it.each([
  "got {'jsonrpc': '2.0', 'id': 7, 'method': 'tools/call', 'params': {'error': 1, 'result': 2}}",
  'got {"method":"tools/call","params":{"result":{}},"jsonrpc":"2.0","id":7}',
  'row {"id":7,"result":"won"}',
])('takes %j for no reply', (text) => expect(repliesIn(text)).toEqual([]));

it('finds a fault exactly where JSON.parse does', () => {
  const damaged = fc
    .tuple(fc.json(), fc.nat(60), fc.nat(2), fc.constantFrom('', ...'{}[],:"\\ 0-e.\n'.split('')))
    .map(([json, at, cut, added]) => json.slice(0, at) + added + json.slice(at + cut));
  const agrees = (text) => (firstFault(text) === undefined) === (tryParse(text) !== undefined);
  fc.assert(fc.property(damaged, agrees), { numRuns: 3000, seed: 1 });
});
