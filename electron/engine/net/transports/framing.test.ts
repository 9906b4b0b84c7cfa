import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseSse } from '#shared/wire/sse';
import { SseSplitter } from '../http/sse-splitter';
import { decodeKnownRecord, decodeRecord, encodeRecord } from '../../recording/codec';
import { contentOf, sseFieldsOf, wireText } from '../../recording/records';
import { LineSplitter } from './lines';

const settings = { seed: 2, numRuns: 500 };
const piece = fc.oneof(
  fc
    .constantFrom(
      '\n',
      '\r',
      '\r\n',
      '\n\n',
      'data: ',
      'id: 7',
      ':',
      ' ',
      'é☕',
      '{"a":1.10,"a":9007199254740993}',
      ',"json":',
      '"',
    )
    .map((text) => Buffer.from(text)),
  fc.uint8Array({ maxLength: 4 }).map((bytes) => Buffer.from(bytes)),
);
const cuts = fc.array(fc.nat(), { maxLength: 12 });

function split(Splitter, bytes, positions, maxBytes) {
  const payloads = [];
  const splitter = new Splitter(
    (payload) => payloads.push(payload),
    () => payloads.push('too large'),
    maxBytes,
  );
  const edges = [0, ...positions.map((position) => position % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  edges.slice(1).forEach((edge, index) => splitter.push(bytes.subarray(edges[index], edge)));
  splitter.end();
  return payloads;
}

it.each([
  ['line', LineSplitter],
  ['sse', SseSplitter],
])('gives back every byte of any %s stream, in any chunks, through the file format', (type, Splitter) => {
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 30 }),
      cuts,
      fc.constantFrom(decodeRecord, decodeKnownRecord),
      (pieces, positions, decode) => {
        const bytes = Buffer.concat(pieces);
        const lines = split(Splitter, bytes, positions).map((payload) =>
          encodeRecord({ type, time: 1, connection: 1, direction: 'in', ...payload }),
        );
        expect(lines.join('')).not.toMatch(/[\r\n]/);
        const stored = lines.map((line) => decode(Buffer.from(line).toString()));
        expect(
          Buffer.concat(
            stored.map((record) => Buffer.from(wireText(record), record.form === 'bytes' ? 'latin1' : 'utf8')),
          ),
        ).toEqual(bytes);
      },
    ),
    settings,
  );
});

it('finds the same events for any line end and any chunks', () => {
  const event = fc.record({
    value: fc.jsonValue({ maxDepth: 2 }),
    indent: fc.constantFrom(0, 1),
    comment: fc.boolean(),
  });
  fc.assert(
    fc.property(
      fc.array(event, { maxLength: 5 }),
      fc.constantFrom('\n', '\r', '\r\n'),
      cuts,
      (events, end, positions) => {
        const texts = events.map(({ value, indent }) => JSON.stringify(value, null, indent));
        const stream = texts
          .map(
            (text, index) =>
              `${events[index].comment ? ': hi\n' : ''}id: ${index}\n${text
                .split('\n')
                .map((line) => `data: ${line}\n`)
                .join('')}\n`,
          )
          .join('');
        const found = split(SseSplitter, Buffer.from(stream.replaceAll('\n', end)), positions).filter(
          (payload) => sseFieldsOf(payload).data !== undefined,
        );
        expect(found.map((payload) => [sseFieldsOf(payload).id, contentOf({ type: 'sse', ...payload }).text])).toEqual(
          texts.map((text, index) => [String(index), text]),
        );
      },
    ),
    settings,
  );
});

it('reads SSE fields as the HTML standard says', () => {
  expect(parseSse('\uFEFFevent:ping\nretry: 1s\ndata\ndata:  two\ndatum: x\nid\n\n')).toEqual({
    event: 'ping',
    data: '\n two',
    id: '',
  });
});

it('drops only the line that is too large', () => {
  expect(
    split(LineSplitter, Buffer.from('ab\n0123456789\ncd\n'), [3, 6, 9], 5).map((line) => line.text ?? line),
  ).toEqual(['ab', 'too large', 'cd']);
});
