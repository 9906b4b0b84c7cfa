import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { brotliCompressSync, constants, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, listen, openEngine, scratch, serveHttp } from '../../../../e2e/support/engine';
import { startListener } from '../../../../e2e/support/processes';
import { BodyDecoder } from './body-decoder';

const KEY = 'made-up-4f9a8b7c6d5e';
const BODY = `{"echo":"${KEY}","fill":"${'ab'.repeat(200)}"}`;
/** `BODY` through the zstd command. */
const ZSTD = Buffer.from(
  'KLUv/QRYnQEAtAJ7ImVjaG8iOiJtYWRlLXVwLTRmOWE4YjdjNmQ1ZSIsImZpbGwiOiJhYiJ9AQBZTHVl66rvcA==',
  'base64',
);

const frameStart = (windowLog = 17) => Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3);
function block(type, size, bytes, last = false) {
  const start = Buffer.alloc(3);
  start.writeUIntLE((size << 3) | (type << 1) | Number(last), 0, 3);
  return Buffer.concat([start, Buffer.from(bytes)]);
}
const storedBlock = (bytes, last) => block(0, bytes.length, bytes, last);
const storedFrame = (bytes) => Buffer.concat([frameStart(), storedBlock(bytes, true)]);
/** 512 MB of zeros in 16 kB. */
const ZEROS = Buffer.concat(Array(4096).fill(block(1, 128 * 1024, [0])));
const skippable = (length) => Buffer.from(Uint32Array.of(0x184d2a50, length).buffer);

const ENCODED = [
  ['gzip', gzipSync(BODY)],
  ['X-Gzip', Buffer.concat([gzipSync(BODY), Buffer.alloc(3)])],
  ['deflate', deflateSync(BODY)],
  ['deflate', deflateRawSync(BODY)],
  ['br', brotliCompressSync(BODY)],
  ['zstd', ZSTD],
  ['zstd', Buffer.concat([skippable(0), storedFrame(BODY.slice(0, 20)), storedFrame(''), storedFrame(BODY.slice(20))])],
  ['gzip, br', brotliCompressSync(gzipSync(BODY))],
  ['zstd,identity, gzip', gzipSync(ZSTD)],
];

const decoderFor = (encoding) => BodyDecoder.for([['Content-Encoding', encoding]]);

async function decode(encoding, chunks) {
  const decoder = decoderFor(encoding);
  const parts = [];
  for (const chunk of chunks) parts.push(await buffer(decoder.push(chunk)));
  return Buffer.concat([...parts, await buffer(decoder.end())]).toString();
}

test.each(ENCODED)('%s is decoded however it is chunked (%#)', async (encoding, bytes) => {
  expect(await decode(encoding, [bytes])).toBe(BODY);
  expect(
    await decode(
      encoding,
      Array.from(bytes, (byte) => Buffer.of(byte)),
    ),
  ).toBe(BODY);
});

test.each([
  ['gzip', gzipSync(':\n\n', { finishFlush: constants.Z_SYNC_FLUSH })],
  ['zstd', Buffer.concat([frameStart(), storedBlock(':\n\n')])],
])('a flushed %s event is given at once, and the end is cut short', async (encoding, bytes) => {
  const decoder = decoderFor(encoding);
  expect(String(await buffer(decoder.push(bytes)))).toBe(':\n\n');
  await expect(buffer(decoder.end())).rejects.toMatchObject({ cutShort: true });
});

test('an empty body is valid in any encoding, and a charset is no encoding', async () => {
  expect([await decode('gzip', []), await decode('compress', []), decoderFor('UTF-8')]).toEqual(['', '', undefined]);
});

test.each([
  ['gzip', Buffer.from(BODY), 'is not valid gzip'],
  ['zstd', Buffer.from(BODY), 'is not valid zstd'],
  ['br, gzip', gzipSync(BODY), 'is not valid br'],
  ['zstd', frameStart(30), 'window beyond the 8.0 MB'],
  ['gzip,'.repeat(6), gzipSync(BODY), 'more than 5 encodings'],
  ['zstd, zstd', Buffer.concat([frameStart(), storedBlock(skippable(2 ** 31)), ZEROS]), 'too large to decode'],
])('%s is refused with its reason (%#)', async (encoding, bytes, reason) => {
  await expect(decode(encoding, [bytes])).rejects.toThrow(reason);
});

test('the tap records both directions decoded and masked, or says what it left out', async () => {
  const echo = createServer((incoming, response) =>
    incoming.pipe(response.writeHead(200, { 'content-encoding': incoming.headers['content-encoding'] })),
  );
  const file = join(scratch(), 'tap.wirelens');
  const tap = await startListener([CLI, 'tap', '--listen', '0', '--record', file, await listen(echo)]);
  onTestFinished(() => tap.stop());
  for (const [encoding, bytes] of [...ENCODED, ['compress', ZSTD]]) {
    const headers = { authorization: `Bearer ${KEY}`, 'content-encoding': encoding };
    const [response] = await once(request(tap.url, { method: 'POST', headers }).end(bytes), 'response');
    expect(await buffer(response)).toEqual(bytes);
  }
  await tap.stop();
  const recorded = readFileSync(file, 'utf8');
  expect(recorded).not.toContain(KEY);
  expect(recorded.match(/"type":"body"/g)).toHaveLength(2 * ENCODED.length);
  expect(recorded.match(/"echo":"\{\{secret:/g)).toHaveLength(2 * ENCODED.length);
  expect(recorded.match(/cannot decode \(compress\), so what could not be decoded is left out/g)).toHaveLength(2);
});

test.each([
  ['zstd', ZSTD, '"echo":"{{secret:'],
  ['compress', ZSTD, 'cannot decode (compress)'],
  ['zstd', Buffer.concat([frameStart(), ZEROS]), 'larger than the limit of 256 MB'],
])('the client reads %s, or says why not (%#)', async (encoding, bytes, said) => {
  const url = await serveHttp((_request, response) =>
    response.writeHead(200, { 'content-encoding': encoding }).end(bytes),
  );
  const { connect } = openEngine();
  const headers = [{ name: 'X-Api-Key', value: KEY }];
  const server = await connect({ kind: 'url', url, transport: 'http', headers }, { protocol: '2025-11-25' });
  expect(JSON.stringify(server.state()).replaceAll('\\', '')).toContain(said);
});
