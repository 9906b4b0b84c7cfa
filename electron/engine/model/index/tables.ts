// The index: a few dozen bytes a message, in columns. Rows and records count from 1, so 0 means none.
import { clip } from '#shared/format';
import { ROW_KINDS, ROW_STATES, type Direction, type RowKind, type RowState } from '#shared/log/rows';
import { Column, Words } from './column';

const DIRECTIONS = [undefined, 'out', 'in'] as const;
const MAX_WORD = 300;

/** A method or name as the index keeps it. */
export const indexedWord = (word: string): string => clip(word, MAX_WORD);

export class RecordTable {
  count = 0;
  readonly offset = new Column(Float64Array);
  readonly length = new Column();
  /** Where the content begins in the line. A search skips what comes before. */
  readonly contentStart = new Column();
  readonly row = new Column();
  /** For an SSE event, the row of the exchange that streamed it. */
  readonly streamRow = new Column();

  add(offset: number, length: number, contentStart: number): number {
    const record = ++this.count;
    this.offset.set(record, offset);
    this.length.set(record, length);
    this.contentStart.set(record, contentStart);
    return record;
  }
}

export class RowTable {
  count = 0;
  slowestMs = 0;
  readonly words = new Words();
  readonly time = new Column(Float64Array);
  readonly connection = new Column();
  readonly method = new Column();
  readonly name = new Column();
  readonly size = new Column(Float64Array);
  /** In microseconds plus one, so that 0 means none. */
  readonly #duration = new Column(Float64Array);
  readonly httpStatus = new Column();
  /** Meaningful only in the `error` state. */
  readonly errorCode = new Column(Float64Array);
  readonly parent = new Column();
  readonly #kind = new Column(Uint8Array);
  readonly #direction = new Column(Uint8Array);
  readonly #state = new Column(Uint8Array);

  // The records that make up the row.
  readonly message = new Column();
  readonly response = new Column();
  readonly requestHead = new Column();
  readonly responseHead = new Column();
  readonly failure = new Column();
  readonly eventCount = new Column();
  /** On the first row of a call that went on in later rows, the one with its latest answer. */
  readonly answer = new Column();

  /** Rows that changed after they were added, in order, so that a filter need look at those alone. */
  readonly changes = new Column();
  changeCount = 0;

  add(time: number, connection: number, direction: Direction | undefined): number {
    const row = ++this.count;
    this.time.set(row, time);
    this.connection.set(row, connection);
    this.#direction.set(row, DIRECTIONS.indexOf(direction));
    return row;
  }

  label(row: number, kind: RowKind, method: string, name = ''): void {
    this.#kind.set(row, ROW_KINDS.indexOf(kind));
    this.#setWord(this.method, row, method);
    this.#setWord(this.name, row, name);
  }

  /** In a flood each row repeats the one before, and comparing is quicker than looking up. */
  #setWord(column: Column, row: number, word: string): void {
    const previous = column.get(row - 1);
    column.set(row, this.words.at(previous) === word ? previous : this.words.numberOf(indexedWord(word)));
  }

  kind(row: number): RowKind {
    return ROW_KINDS[this.#kind.get(row)] ?? 'event';
  }

  direction(row: number): Direction | undefined {
    return DIRECTIONS[this.#direction.get(row)];
  }

  state(row: number): RowState {
    return ROW_STATES[this.#state.get(row)] ?? 'none';
  }

  methodOf(row: number): string {
    return this.words.at(this.method.get(row));
  }

  nameOf(row: number): string {
    return this.words.at(this.name.get(row));
  }

  durationMs(row: number): number | undefined {
    const stored = this.#duration.get(row);
    return stored === 0 ? undefined : (stored - 1) / 1000;
  }

  /** The first row of the call that `row` is part of. */
  root(row: number): number {
    return this.parent.get(row) || row;
  }

  touch(row: number): void {
    this.changes.set(this.changeCount++, row);
  }

  addSize(row: number, bytes: number): void {
    this.size.set(row, this.size.get(row) + bytes);
  }

  setState(row: number, state: RowState): void {
    this.#state.set(row, Math.max(0, ROW_STATES.indexOf(state)));
    this.touch(row);
  }

  finish(row: number, state: RowState, time: number): void {
    const ms = Math.max(0, time - this.time.get(row));
    this.#duration.set(row, Math.round(ms * 1000) + 1);
    // A subscription lasts as long as its connection, and would flatten every other timing bar.
    if (this.methodOf(row) !== 'subscriptions/listen') this.slowestMs = Math.max(this.slowestMs, ms);
    this.setState(row, state);
  }
}
