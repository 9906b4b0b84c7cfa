import type { Unmasked } from '../recording/recorder';
import { Recording } from '../recording/recording';
import type { SessionEdits, WireRecord } from '../recording/records';
import { pace } from '../system/operation';
import type { Findings } from './findings/findings';
import { LogIndex } from './log-index';

/** A recording with its index, which is built in the same way from live traffic and from a file. */
export class Log {
  readonly index: LogIndex;
  /** From 0 to 1 while there is more to load. */
  progress: number | undefined;
  /** Called after any change, perhaps a million times a second. Several may be told as one. */
  onChange: (changes?: number) => void = () => {};
  /** By row, the person's notes. Another object stands for each change. */
  notes = (): SessionEdits['notes'] => this.index.savedEdits?.notes;
  #loading: Promise<void> | undefined;

  constructor(
    readonly recording = new Recording(),
    index?: LogIndex,
  ) {
    this.index = index ?? this.#newIndex();
  }

  #newIndex(): LogIndex {
    const index = new LogIndex((number) => (this.recording.closed ? undefined : this.read(number)));
    index.findings.backlog.blocker = () => this.#loading;
    index.findings.backlog.onProgress = () => this.onChange();
    return index;
  }

  get findings(): Findings {
    return this.index.findings;
  }

  get lastConnection(): number {
    return this.index.conversations.at(-1)?.number ?? 0;
  }

  /** Lines that are no records, counting a last one that is not whole unless its writer may yet finish it. */
  damagedLines(beingWritten = false): number {
    return this.recording.damagedLines + Number(!beingWritten && !this.#loading && this.recording.hasUnread);
  }

  /** Indexes what the file holds beyond the index, a slice at a time so that the first rows show at once. */
  load(): Promise<void> {
    const { index, recording } = this;
    let told = recording.count;
    const tell = (progress?: number) => {
      this.progress = progress;
      this.onChange(recording.count - told || 1);
      told = recording.count;
    };
    this.#loading ??= pace(
      recording.reading((record, number) => (record ? index.add(record, number) : index.noteGap())),
      { showShare: tell },
    ).finally(() => {
      this.#loading = undefined;
      tell();
    });
    return this.#loading;
  }

  /** Goes on in `path`, which is this file or a copy of it. The caller must hold its lock. */
  async continueIn(path: string, options?: { inMemory: boolean }): Promise<void> {
    this.recording.continueIn(path, options);
    await this.#loading;
    await this.load();
    this.index.closeAll();
  }

  /** Stores a masked record, and returns its row. The rules judge `unmasked`. */
  append(record: WireRecord, unmasked?: Unmasked): number {
    if (this.recording.closed) return 0;
    const number = this.recording.append(record);
    if (number === undefined) {
      this.index.noteGap();
      return 0;
    }
    const row = this.index.add(record, number, unmasked);
    this.onChange();
    return row;
  }

  read(number: number): WireRecord | undefined {
    return this.recording.read(number);
  }

  /** The line of a record, or its first `maxBytes`. */
  lineOf(number: number, maxBytes?: number): string {
    return this.recording.lineOf(number, maxBytes);
  }
}
