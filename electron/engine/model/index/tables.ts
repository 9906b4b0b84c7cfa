// The index: a few dozen bytes a message, in columns. Rows and records count from 1, so 0 means none.
import { clip } from '#shared/format';
import {
  ORIGINS,
  ROW_KINDS,
  ROW_STATES,
  type Direction,
  type Origin,
  type RowKind,
  type RowState,
} from '#shared/log/rows';
import { Column, Words } from '../../system/column';

const DIRECTIONS = [undefined, 'out', 'in'] as const;
const MAX_WORD = 300;

/** A method or name as the index keeps it. */
export const indexedWord = (word: string): string => clip(word, MAX_WORD);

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
  /** The first row of the call that a later row is part of. */
  readonly #call = new Column();
  /** On a call's first row its newest member, and on a member the one before. */
  readonly #earlierMember = new Column();
  /** Only where a record names them. */
  readonly #parent = new Column();
  readonly #origin = new Column(Uint8Array);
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
    return this.#call.get(row) || row;
  }

  /** Makes `row` part of the call that `other` is part of, unless it is in one already. */
  join(row: number, other: number): void {
    const call = this.root(other);
    if (!call || call === row || this.#call.get(row)) return;
    this.#call.set(row, call);
    this.#earlierMember.set(row, this.#earlierMember.get(call));
    this.#earlierMember.set(call, row);
  }

  /** The later rows of the call that begins at `row`, newest first. */
  *membersOf(row: number): Generator<number> {
    if (this.#call.get(row)) return;
    for (let member = this.#earlierMember.get(row); member; member = this.#earlierMember.get(member)) yield member;
  }

  /** Takes what a record says of who and what caused it. A row can only follow from an earlier one. */
  attribute(row: number, { origin, parent }: { origin?: Origin; parent?: number }): void {
    if (origin) this.#origin.set(row, ORIGINS.indexOf(origin) + 1);
    if (parent && parent >= 1 && parent < row) this.#parent.set(row, parent);
  }

  parentOf(row: number): number {
    return this.#call.get(row) || this.#parent.get(row);
  }

  namedOrigin(row: number): Origin | undefined {
    return ORIGINS[(this.#origin.get(row) || this.#origin.get(this.root(row))) - 1];
  }

  /** Whether the row has an HTTP request of its own. */
  isExchange(row: number): boolean {
    return this.requestHead.get(row) > 0;
  }

  firstRecord(row: number): number {
    return this.requestHead.get(row) || this.message.get(row);
  }

  /** Whether the row's duration is the server's. A gateway's error page holds no JSON-RPC response, and still counts. */
  isAnswered(row: number): boolean {
    const state = this.state(row);
    if (state === 'failed') return this.httpStatus.get(row) >= 300;
    return state === 'ok' || state === 'error' || state === 'tool-error' || state === 'input-required';
  }

  /** From the start of `first` to the answer of `last`. */
  spanMs(first: number, last: number): number {
    return Math.round((this.time.get(last) - this.time.get(first) + (this.durationMs(last) ?? 0)) * 1000) / 1000;
  }

  isMessage(row: number): boolean {
    return this.kind(row) === 'request' || this.kind(row) === 'notification';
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
