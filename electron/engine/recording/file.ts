import { constants } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import { errorMessage, formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { describeFileError, OWNER_ONLY } from '../system/files';

const BUFFER_BYTES = 1 << 20;
const BLOCK_BYTES = 32 << 10;
const NEWLINE = 0x0a;
/** How much of a file to scan at a time. As text it is still small enough for V8's cheapest allocation. */
export const SCAN_BYTES = 96 << 10;

/** An append-only file of lines. What the disk refuses waits in memory, stays readable, and is tried again. */
export class LineFile {
  /** Why the newest lines are not on disk. */
  writeError: string | undefined;
  /** -1 for a file that is only in memory. */
  readonly #fd: number = -1;
  #written = 0;
  #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  readonly #scratch = Buffer.allocUnsafeSlow(SCAN_BYTES * 2);
  readonly #blockRoom = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  #block: Buffer = Buffer.alloc(0);
  #blockStart = 0;
  #buffered = 0;
  #flushQueued = false;

  /** `create` refuses a file that exists. With `inMemory`, new lines never go to the disk. */
  constructor(
    readonly path: string,
    readonly mode: 'create' | 'append' | 'read',
    readonly inMemory = false,
  ) {
    if (inMemory && mode === 'create') return;
    try {
      this.#fd = openSync(path, inMemory ? 'r' : { create: 'ax+', append: 'a+', read: 'r' }[mode], OWNER_ONLY);
    } catch (error) {
      throw new Error(describeFileError(error, path), { cause: error });
    }
    const stats = fstatSync(this.#fd);
    this.#written = stats.size;
    if (!stats.isFile()) {
      closeSync(this.#fd);
      const what = stats.isDirectory() ? 'a folder' : 'a pipe or a device';
      throw new Error(`${path} is ${what}. A recording has to be a file, because it is read in any order.`);
    }
  }

  get size(): number {
    return this.#written + this.#buffered;
  }

  /** Notices what another process has appended. */
  refresh(): void {
    this.#written = fstatSync(this.#fd).size;
  }

  /** Whether another file has taken this one's place. */
  get isReplaced(): boolean {
    return fstatSync(this.#fd).nlink === 0;
  }

  /** Ends a last line that a crash cut short, so that it costs no other. */
  closeTornLine(): void {
    if (this.size > 0 && this.read(this.size - 1, 1)[0] !== NEWLINE) this.append('');
  }

  /** Returns false if the line is lost, because the disk has refused too much already. */
  append(line: string): boolean {
    // Three bytes a character is the most that UTF-8 takes, and spares counting in the usual case.
    if (this.#buffered + line.length * 3 >= this.#buffer.length && !this.#makeRoom(Buffer.byteLength(line) + 1))
      return false;
    this.#buffered += this.#buffer.write(line, this.#buffered);
    this.#buffer[this.#buffered++] = NEWLINE;
    if (!this.#flushQueued) {
      this.#flushQueued = true;
      queueMicrotask(() => this.flush());
    }
    return true;
  }

  #makeRoom(bytes: number): boolean {
    if (this.#buffered + bytes <= this.#buffer.length) return true;
    this.flush();
    if (this.#buffered > limits.messageBytes) return false;
    if (this.#buffered + bytes > this.#buffer.length) this.#resize(this.#buffered * 2 + bytes);
    return true;
  }

  #resize(bytes: number): void {
    const buffer = Buffer.allocUnsafe(bytes);
    this.#buffer.copy(buffer, 0, 0, this.#buffered);
    this.#buffer = buffer;
  }

  /** `last` says that there will be no other try. */
  flush(last = false): void {
    this.#flushQueued = false;
    if (this.inMemory) {
      const overflow = this.#buffered > limits.messageBytes ? ', which is full, so the newest is being lost' : '';
      this.writeError = `New traffic is only in memory${overflow}.`;
      return;
    }
    let done = 0;
    try {
      while (done < this.#buffered) done += writeSync(this.#fd, this.#buffer, done, this.#buffered - done);
      this.writeError = undefined;
    } catch (error) {
      const waiting = this.#buffered - done;
      const cause = (error as NodeJS.ErrnoException).code === 'ENOSPC' ? 'The disk is full' : errorMessage(error);
      const fate =
        waiting > limits.messageBytes
          ? 'newer traffic is being lost'
          : `the newest ${formatBytes(waiting)} ${last ? 'could not be kept' : 'wait in memory until there is room'}`;
      this.writeError = `${cause}, so the recording is not being saved. Earlier traffic is safe, and ${fate}.`;
    }
    if (done > 0) this.#buffer.copyWithin(0, done, this.#buffered);
    this.#written += done;
    this.#buffered -= done;
    if (this.#buffered === 0 && this.#buffer.length > BUFFER_BYTES) this.#resize(BUFFER_BYTES);
  }

  /** Up to `length` bytes from `offset`. They last only until the next read, which spares a scan its allocations. */
  read(offset: number, length: number): Buffer {
    if (length <= BLOCK_BYTES / 4 && offset + length <= this.#written) return this.#readNear(offset, length);
    return this.#readInto(this.#scratch, offset, length);
  }

  /** What the file holds now from the byte `from` on, some whole lines at a time, without the last line break. */
  *slices(from = 0): Generator<string> {
    for (let [offset, length, end] = [from, SCAN_BYTES, this.size]; offset < end;) {
      const bytes = this.read(offset, Math.min(length, end - offset));
      const whole = bytes.lastIndexOf(NEWLINE);
      if (whole < 0 && bytes.length === length && length < constants.MAX_STRING_LENGTH) {
        length = Math.min(length * 4, constants.MAX_STRING_LENGTH);
        continue;
      }
      [offset, length] = [offset + (whole < 0 ? bytes.length : whole + 1), SCAN_BYTES];
      yield bytes.toString('utf8', 0, whole < 0 ? undefined : whole);
    }
  }

  /** Records are mostly read in about their order, so one read of the disk serves many. */
  #readNear(offset: number, length: number): Buffer {
    if (offset < this.#blockStart || offset + length > this.#blockStart + this.#block.length) {
      const start = Math.max(0, offset - BLOCK_BYTES / 8);
      // Emptied first, since a read that fails may have written over it.
      this.#block = this.#blockRoom.subarray(0, 0);
      this.#block = this.#readInto(this.#blockRoom, start, BLOCK_BYTES);
      this.#blockStart = start;
    }
    return this.#block.subarray(offset - this.#blockStart, offset - this.#blockStart + length);
  }

  #readInto(room: Buffer, offset: number, length: number): Buffer {
    const available = Math.max(0, Math.min(length, this.size - offset));
    const bytes = available > room.length ? Buffer.allocUnsafe(available) : room.subarray(0, available);
    const onDisk = Math.min(bytes.length, this.#written - offset);
    let done = 0;
    while (done < onDisk) {
      const count = readSync(this.#fd, bytes, done, onDisk - done, offset + done);
      if (count === 0) throw new Error(`${this.path} was shortened by another program.`);
      done += count;
    }
    if (done < bytes.length) this.#buffer.copy(bytes, done, offset + done - this.#written, this.#buffered);
    return bytes;
  }

  close(): void {
    this.flush(true);
    this.#buffered = 0;
    if (this.#fd >= 0) closeSync(this.#fd);
  }
}
