import fc from 'fast-check';
import { expect, test } from 'vitest';
import { headerValue, mediaTypeOf, overrideHeaders, parseHead, parseHeaderLine, statusOf } from './http-head';

test('a head keeps the order, case and repeats of its headers', () => {
  const header = fc.tuple(fc.stringMatching(/^[A-Ca-c-]{1,2}$/), fc.stringMatching(/^(?:[!-~][ -~]*[!-~])?$/));
  fc.assert(
    fc.property(fc.array(header), fc.constantFrom('\r\n', '\n'), (headers, end) => {
      const text = ['HTTP/1.1 200 OK', ...headers.map((pair) => pair.join(': ')), '', ''].join(end);
      expect(parseHead(text)).toEqual({ startLine: 'HTTP/1.1 200 OK', headers });
    }),
    { seed: 1 },
  );
});

test('the head after an interim one counts', () => {
  const head = parseHead('HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 404 Not Found\r\nA: b\r\n\r\n');
  expect([statusOf(head), head.headers]).toEqual([404, [['A', 'b']]]);
  expect(statusOf(parseHead('POST /mcp HTTP/1.1\r\n\r\n'))).toBe(0);
});

test('names match in any case', () => {
  const headers = [['Content-Type', 'Text/Event-Stream ; charset=utf-8']];
  expect(mediaTypeOf(headers)).toBe('text/event-stream');
  expect(headerValue(headers, 'accept')).toBeUndefined();
  expect(overrideHeaders([...headers, ['Host', 'a']], [['content-type', '']])).toEqual([
    ['Host', 'a'],
    ['content-type', ''],
  ]);
});

test('a typed header splits at its first colon', () => {
  expect(parseHeaderLine('Origin:  http://localhost:1 ')).toEqual(['Origin', 'http://localhost:1']);
});

test.each(['no colon', ': value', 'Two Words: value'])('"%s" is not a header', (line) => {
  expect(() => parseHeaderLine(line)).toThrow('Name: value');
});
