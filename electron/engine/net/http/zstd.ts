// Node 20 has no zstd. fzstd allocates whatever window a frame claims and expands all that it is given at once, so it
// is given one block at a time, of frames whose window has been checked. The format is RFC 8878.
import { setImmediate } from 'node:timers/promises';
import { Decompress } from 'fzstd';
import { formatBytes } from '#shared/format';
import { DecodingError, type Layer } from './decoding-layer';

const MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
/** The most that HTTP allows (RFC 9659). */
const MAX_WINDOW = 8 * 1024 * 1024;
const MAX_BLOCK = 128 * 1024;
const RLE_BLOCK = 1;
/** fzstd waits for a frame's first 18 bytes, which would hold back a short event. */
const EMPTY_BLOCKS = Buffer.alloc(12);
const BLOCKS_PER_TURN = 16;

/** Yields how many bytes it needs, and is given exactly those. */
type Reading<Result> = Generator<number, Result, Buffer>;

function* readHeader(magic: Buffer): Reading<{ header: Buffer; checksumBytes: number }> {
  const flags = (yield 1).readUInt8();
  const singleSegment = (flags & 0x20) !== 0;
  const dictionaryBytes = [0, 1, 2, 4][flags & 3] ?? 0;
  const sizeBytes = [singleSegment ? 1 : 0, 2, 4, 8][flags >> 6] ?? 0;
  const fields = yield (singleSegment ? 0 : 1) + dictionaryBytes + sizeBytes;
  const field = (start: number, length: number) =>
    fields.subarray(start, start + length).reduceRight((sum, byte) => sum * 256 + byte, 0);
  if (field(singleSegment ? 0 : 1, dictionaryBytes) !== 0) throw new DecodingError('needs a zstd dictionary');
  const descriptor = field(0, 1);
  const window = singleSegment
    ? field(dictionaryBytes, sizeBytes)
    : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
  if (window > MAX_WINDOW)
    throw new DecodingError(`needs a zstd window beyond the ${formatBytes(MAX_WINDOW)} that HTTP allows`);
  return { header: Buffer.concat([magic, Buffer.of(flags), fields]), checksumBytes: flags & 4 };
}

function* readFrame(magic: Buffer, onBlock: (block: Uint8Array) => void): Reading<void> {
  if (magic.readUInt32LE() >>> 4 === SKIPPABLE_MAGIC) {
    for (let left = (yield 4).readUInt32LE(); left > 0; left -= MAX_BLOCK) yield Math.min(left, MAX_BLOCK);
    return;
  }
  if (magic.readUInt32LE() !== MAGIC) throw new Error('No frame starts here.');
  const { header, checksumBytes } = yield* readHeader(magic);
  const frame = new Decompress(onBlock);
  frame.push(Buffer.concat([header, EMPTY_BLOCKS]));
  for (let last = false; !last;) {
    const start = yield 3;
    const fields = start.readUIntLE(0, 3);
    if (fields >> 3 > MAX_BLOCK) throw new Error('A block is too large.');
    last = (fields & 1) === 1;
    const rest = yield (((fields >> 1) & 3) === RLE_BLOCK ? 1 : fields >> 3) + (last ? checksumBytes : 0);
    frame.push(Buffer.concat([start, rest]), last);
  }
}

export function zstdLayer(): Layer {
  const blocks: Buffer[] = [];
  let inFrame = false;
  function* readFrames(): Reading<never> {
    for (;;) {
      const magic = yield 4;
      inFrame = true;
      yield* readFrame(magic, (block) => blocks.push(Buffer.from(block)));
      inFrame = false;
    }
  }
  const reading = readFrames();
  let needed = reading.next().value;
  let held: Buffer = Buffer.alloc(0);
  let given = 0;
  return async function* (chunk) {
    if (!chunk && (inFrame || held.length > 0)) throw new DecodingError('is not valid zstd', true);
    if (chunk) held = Buffer.concat([held, chunk]);
    while (held.length >= needed) {
      const piece = held.subarray(0, needed);
      held = held.subarray(needed);
      needed = reading.next(piece).value;
      for (const block of blocks.splice(0)) {
        yield block;
        // Unlike zlib it works on this thread, which has other things to do.
        if (++given % BLOCKS_PER_TURN === 0) await setImmediate();
      }
    }
  };
}
