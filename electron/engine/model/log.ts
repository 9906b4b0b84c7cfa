import { constants, isAscii } from 'node:buffer';
import { setImmediate as yieldToEvents, setTimeout as sleep } from 'node:timers/promises';
import { basename } from 'node:path';
import { maskNamesIn } from '#shared/secrets/masks';
import { detached } from '#shared/secrets/names';
import { utf16Of } from '#shared/text-encoding';
import type { Unmasked } from './findings/judge';
import { LogIndex } from './log-index';
import {
  checkFileHeader,
  contentStart,
  decodeKnownRecord,
  decodeRecord,
  encodeFileHeader,
  encodeRecord,
} from '../recording/codec';
import { LineFile, SCAN_BYTES } from '../recording/file';
import { isTraffic, type SessionEdits, type WireRecord } from '../recording/records';

/** How long indexing may hold the engine before the window gets a turn. */
const SLICE_MS = 8;
const LAUNCH_MS = 1000;
const DRAW_MS = 60;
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

/** A `.wirelens` file with its index. */
export class Log {
  readonly index: LogIndex = new LogIndex((number) => (this.#closed ? undefined : this.read(number)));
  readonly findings = this.index.findings;
  /** Lines that are not records, such as one that a crash cut short. */
  damagedLines = 0;
  /** Called after any change, perhaps a million times a second. Several may be told as one. */
  onChange: (changes?: number) => void = () => {};
  /** By row, the person's notes. Another object stands for each change. */
  notes = (): SessionEdits['notes'] => this.index.savedEdits?.notes;
  /** How much of the file is in the index. */
  #indexed = 0;
  #closed = false;

  /** With no file, traffic is paired and then forgotten. */
  constructor(public file?: LineFile) {
    this.findings.backlog.blocker = () => this.#loading;
    this.findings.backlog.onProgress = () => this.onChange();
  }

  static create(path: string, { inMemory = false } = {}): Log {
    const file = new LineFile(path, 'create', inMemory);
    const recording = new Log(file);
    file.append(encodeFileHeader(new Date()));
    recording.#indexed = file.size;
    return recording;
  }

  /** Checks the first line only. `load` reads the rest. */
  static open(path: string): Log {
    const file = new LineFile(path, 'read');
    const recording = new Log(file);
    const start = file.read(0, HEADER_BYTES);
    recording.#indexed = start.indexOf(NEWLINE) + 1 || start.length;
    try {
      if (utf16Of(start))
        throw new Error(`${basename(path)} is UTF-16, which Windows PowerShell's ">" writes. Save it as UTF-8.`);
      checkFileHeader(start.toString('utf8', 0, recording.#indexed), basename(path));
    } catch (error) {
      file.close();
      throw error;
    }
    return recording;
  }

  /** Goes on in `path`, which is this file or a copy of it. The caller must hold its lock. */
  async continueIn(path: string, { inMemory = false } = {}): Promise<void> {
    const file = new LineFile(path, 'append', inMemory);
    this.file?.close();
    this.file = file;
    file.closeTornLine();
    await this.#loading;
    await this.load();
    this.index.closeAll();
  }

  #maskNames: Set<string> | undefined;

  /** Whether an earlier run has given a mask this name. Most sessions never ask, so the file is read only then. */
  readonly hasMaskNamed = (name: string): boolean => {
    if (!this.#maskNames) {
      this.#maskNames = new Set();
      for (const lines of this.file?.mode === 'create' || this.#closed ? [] : (this.file?.slices() ?? []))
        for (const one of maskNamesIn(lines)) if (!this.#maskNames.has(one)) this.#maskNames.add(detached(one));
    }
    return this.#maskNames.has(name);
  };

  /** From 0 to 1 while there is more to load. */
  get progress(): number | undefined {
    return this.#loading ? this.#indexed / (this.file?.size ?? 1) : undefined;
  }

  #loading: Promise<void> | undefined;
  #restsUntil = 0;

  /** Leaves the processor to a window that is starting. The slice that is indexed already gives it rows to draw. */
  restForLaunch(): void {
    this.#restsUntil = performance.now() + LAUNCH_MS;
  }

  /** A window has asked for rows, so the rest need last only until it has drawn them. */
  noteReader(): void {
    this.#restsUntil = Math.min(this.#restsUntil, performance.now() + DRAW_MS);
  }

  /** Indexes what the file holds beyond the index, a slice at a time so that the first rows show at once. */
  load(): Promise<void> {
    return (this.#loading ??= this.#loadSlices().finally(() => {
      this.#loading = undefined;
      this.onChange();
    }));
  }

  async #loadSlices(): Promise<void> {
    let turnEnds = performance.now() + SLICE_MS;
    for (let length = SCAN_BYTES; this.file && !this.#closed && this.#indexed < this.file.size;) {
      const bytes = this.file.read(this.#indexed, length);
      const whole = bytes.lastIndexOf(NEWLINE);
      if (whole < 0 && bytes.length < length) {
        // The file ends without a newline. The line is whole if it parses; otherwise its writer may yet finish it.
        if (this.#indexLine(bytes.toString(), bytes.length)) this.#indexed += bytes.length;
        return;
      }
      // No record is this long. The rest of the line then reads as one damaged line.
      if (whole < 0 && length === MAX_LINE_BYTES) this.#indexed += length;
      length = whole < 0 ? Math.min(length * 4, MAX_LINE_BYTES) : SCAN_BYTES;
      if (whole >= 0) this.#indexLines(bytes.subarray(0, whole));
      if (performance.now() < turnEnds) continue;
      await yieldToEvents();
      while (performance.now() < this.#restsUntil && !this.#closed) await sleep(SLICE_MS);
      turnEnds = performance.now() + SLICE_MS;
    }
  }

  #indexLines(bytes: Buffer): void {
    const allAscii = isAscii(bytes);
    // With one character a byte, a line's length is its size in the file.
    const lines = bytes.toString('latin1').split('\n');
    for (const raw of lines) {
      const ascii = allAscii || !NOT_ASCII.test(raw);
      const line = ascii ? raw : Buffer.from(raw, 'latin1').toString();
      if (!this.#indexLine(line, raw.length, ascii) && line.trim() !== '') {
        this.damagedLines++;
        this.index.noteGap();
      }
      this.#indexed += raw.length + 1;
    }
    this.onChange(lines.length);
  }

  /** Whether the file ends in part of a line. */
  get torn(): boolean {
    return !this.#loading && this.#indexed < (this.file?.size ?? 0);
  }

  #indexLine(line: string, length: number, ascii = false): boolean {
    const record = decodeRecord(line, ascii);
    if (record) this.index.add(record, this.index.records.add(this.#indexed, length, contentStartOf(record, line)));
    return record !== undefined;
  }

  /** Stores a masked record, and returns its row. The rules judge `truth`. */
  append(record: WireRecord, unmasked?: Unmasked): number {
    const { file, index } = this;
    if (this.#closed) return 0;
    let number = 0;
    if (file) {
      const line = encodeRecord(record);
      const offset = file.size;
      if (!file.append(line)) {
        index.noteGap();
        return 0;
      }
      this.#indexed = file.size;
      number = index.records.add(offset, file.size - offset - 1, contentStartOf(record, line));
    }
    this.#hold(number, record);
    const row = index.add(record, number, unmasked);
    this.onChange();
    return row;
  }

  /** The line of a record, or its first `maxBytes`. */
  lineOf(number: number, maxBytes = Infinity): string {
    const { offset, length } = this.index.records;
    return this.file?.read(offset.get(number), Math.min(length.get(number), maxBytes)).toString() ?? '';
  }

  /** Showing one large message takes several reads in a row, so the latest stays parsed for a moment. */
  #large: { number: number; record: WireRecord; release: NodeJS.Timeout } | undefined;

  read(number: number): WireRecord | undefined {
    if (number === 0) return undefined;
    const record = this.#large?.number === number ? this.#large.record : decodeKnownRecord(this.lineOf(number));
    if (record) this.#hold(number, record);
    return record;
  }

  #hold(number: number, record: WireRecord): void {
    if (this.index.records.length.get(number) <= SCAN_BYTES) return;
    clearTimeout(this.#large?.release);
    this.#large = { number, record, release: setTimeout(() => (this.#large = undefined), HOLD_MS).unref() };
  }

  close(): void {
    if (!this.#closed) this.file?.close();
    this.#closed = true;
  }
}
