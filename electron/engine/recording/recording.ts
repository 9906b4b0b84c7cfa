import { constants, isAscii } from 'node:buffer';
import { basename } from 'node:path';
import { maskNamesIn } from '#shared/secrets/masks';
import { detached } from '#shared/secrets/names';
import { utf16Of } from '#shared/text-encoding';
import type { Work } from '#shared/work';
import { Column } from '../system/column';
import {
  checkFileHeader,
  contentStart,
  decodeKnownRecord,
  decodeRecord,
  encodeFileHeader,
  encodeRecord,
} from './codec';
import { LineFile, SCAN_BYTES } from './file';
import { isTraffic, type WireRecord } from './records';

const HOLD_MS = 3000;
const MAX_LINE_BYTES = constants.MAX_STRING_LENGTH;
const HEADER_BYTES = 4096;
const NEWLINE = 0x0a;
const NOT_ASCII = /[\x80-\xff]/;

/** JSON is copied in as the last member, so its length gives its place, which spares a flood the search. */
function contentStartOf(record: WireRecord, line: string): number {
  const start = isTraffic(record) && record.form === 'json' ? line.length - record.text.length - 1 : 0;
  return start > 0 && line.endsWith(',"json":', start) ? start : contentStart(line);
}

/** Takes each line that is read: a record with its number, or nothing for a damaged one. */
type Reader = (record: WireRecord | undefined, number: number) => void;

/** A `.wirelens` file, and where each record stands in it. Records count from 1, so 0 means none. */
export class Recording {
  count = 0;
  readonly offset = new Column(Float64Array);
  readonly length = new Column();
  /** Where the content begins in the line. A search skips what comes before. */
  readonly contentStart = new Column();
  /** Lines that are not records, such as one that a crash cut short. */
  damagedLines = 0;
  closed = false;
  /** How much of the file has been read or written. */
  #known = 0;
  #maskNames: Set<string> | undefined;
  /** Showing one large message takes several reads in a row, so the latest stays parsed for a moment. */
  #large: { number: number; record: WireRecord; release: NodeJS.Timeout } | undefined;

  /** With no file, nothing is kept. */
  constructor(public file?: LineFile) {}

  static create(path: string, { inMemory = false } = {}): Recording {
    const file = new LineFile(path, 'create', inMemory);
    const recording = new Recording(file);
    file.append(encodeFileHeader(new Date()));
    recording.#known = file.size;
    return recording;
  }

  /** Checks the first line only. `reading` takes the rest. */
  static open(path: string): Recording {
    const file = new LineFile(path, 'read');
    const recording = new Recording(file);
    const start = file.read(0, HEADER_BYTES);
    recording.#known = start.indexOf(NEWLINE) + 1 || start.length;
    try {
      if (utf16Of(start))
        throw new Error(`${basename(path)} is UTF-16, which Windows PowerShell's ">" writes. Save it as UTF-8.`);
      checkFileHeader(start.toString('utf8', 0, recording.#known), basename(path));
    } catch (error) {
      file.close();
      throw error;
    }
    return recording;
  }

  /** Goes on in `path`, which is this file or a copy of it. The caller must hold its lock. */
  continueIn(path: string, { inMemory = false } = {}): void {
    const file = new LineFile(path, 'append', inMemory);
    this.file?.close();
    this.file = file;
    file.closeTornLine();
  }

  /** Whether an earlier run has given a mask this name. Most sessions never ask, so the file is read only then. */
  readonly hasMaskNamed = (name: string): boolean => {
    if (!this.#maskNames) {
      this.#maskNames = new Set();
      for (const lines of this.file?.mode === 'create' || this.closed ? [] : (this.file?.slices() ?? []))
        for (const one of maskNamesIn(lines)) if (!this.#maskNames.has(one)) this.#maskNames.add(detached(one));
    }
    return this.#maskNames.has(name);
  };

  /** Whether the file holds more than has been read. */
  get hasUnread(): boolean {
    return this.#known < (this.file?.size ?? 0);
  }

  /** Reads what the file holds beyond what is known, a slice at a time. */
  *reading(reader: Reader): Work<void> {
    for (let length = SCAN_BYTES; this.file && !this.closed && this.hasUnread;) {
      const bytes = this.file.read(this.#known, length);
      const whole = bytes.lastIndexOf(NEWLINE);
      if (whole < 0 && bytes.length < length) {
        // The file ends without a newline. The line is whole if it parses; otherwise its writer may yet finish it.
        if (this.#readLine(bytes.toString(), bytes.length, reader)) this.#known += bytes.length;
        return;
      }
      // No record is this long. The rest of the line then reads as one damaged line.
      if (whole < 0 && length === MAX_LINE_BYTES) this.#known += length;
      length = whole < 0 ? Math.min(length * 4, MAX_LINE_BYTES) : SCAN_BYTES;
      if (whole >= 0) this.#readLines(bytes.subarray(0, whole), reader);
      yield this.#known / this.file.size;
    }
  }

  #readLines(bytes: Buffer, reader: Reader): void {
    const allAscii = isAscii(bytes);
    // With one character a byte, a line's length is its size in the file.
    for (const raw of bytes.toString('latin1').split('\n')) {
      const ascii = allAscii || !NOT_ASCII.test(raw);
      const line = ascii ? raw : Buffer.from(raw, 'latin1').toString();
      if (!this.#readLine(line, raw.length, reader, ascii) && line.trim() !== '') {
        this.damagedLines++;
        reader(undefined, 0);
      }
      this.#known += raw.length + 1;
    }
  }

  #readLine(line: string, length: number, reader: Reader, ascii = false): boolean {
    const record = decodeRecord(line, ascii);
    if (record) reader(record, this.#place(record, line, this.#known, length));
    return record !== undefined;
  }

  #place(record: WireRecord, line: string, offset: number, length: number): number {
    const number = ++this.count;
    this.offset.set(number, offset);
    this.length.set(number, length);
    this.contentStart.set(number, contentStartOf(record, line));
    return number;
  }

  /** Returns the record's number, or `undefined` if the disk has refused too much already. */
  append(record: WireRecord): number | undefined {
    const { file } = this;
    if (!file) return 0;
    const line = encodeRecord(record);
    const offset = file.size;
    if (!file.append(line)) return undefined;
    this.#known = file.size;
    const number = this.#place(record, line, offset, file.size - offset - 1);
    this.#hold(number, record);
    return number;
  }

  /** The line of a record, or its first `maxBytes`. */
  lineOf(number: number, maxBytes = Infinity): string {
    return this.file?.read(this.offset.get(number), Math.min(this.length.get(number), maxBytes)).toString() ?? '';
  }

  read(number: number): WireRecord | undefined {
    if (number === 0) return undefined;
    const record = this.#large?.number === number ? this.#large.record : decodeKnownRecord(this.lineOf(number));
    if (record) this.#hold(number, record);
    return record;
  }

  #hold(number: number, record: WireRecord): void {
    if (this.length.get(number) <= SCAN_BYTES) return;
    clearTimeout(this.#large?.release);
    this.#large = { number, record, release: setTimeout(() => (this.#large = undefined), HOLD_MS).unref() };
  }

  close(): void {
    if (!this.closed) this.file?.close();
    this.closed = true;
  }
}
