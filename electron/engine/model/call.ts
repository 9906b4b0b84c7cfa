import { dig } from '#shared/json/value';
import type { RowState } from '#shared/log/rows';
import { answerIn, type AnswerPlace } from '#shared/wire/answer';
import type { Content } from '../recording/records';
import type { Conversation } from './index/conversation';
import type { Log } from './log';
import { responseOf } from './payloads';

/**
 * A request with all that belongs to it: further rounds, the polls of its task, and what the server sent meanwhile.
 * The index decides what belongs, once, so the log, the result, fixtures and exports agree.
 */
export class Call {
  constructor(
    readonly log: Log,
    /** Its first request. */
    readonly row: number,
  ) {}

  /** The calls that `rows` are part of, in order. Each began with a request or notification of the client. */
  static among(log: Log, rows: number[]): Call[] {
    const table = log.index.rows;
    return [...new Set(rows.map((row) => table.root(row)))]
      .filter((row) => table.isMessage(row) && table.direction(row) === 'out')
      .sort((a, b) => a - b)
      .map((row) => new Call(log, row));
  }

  get method(): string {
    return this.log.index.rows.methodOf(this.row);
  }

  get conversation(): Conversation | undefined {
    return this.log.index.conversationOf(this.row);
  }

  /** Its requests and notifications in both directions, in order. */
  messages(): number[] {
    const { rows } = this.log.index;
    return [...rows.membersOf(this.row), this.row].filter((row) => rows.isMessage(row)).reverse();
  }

  /** The client's requests, in order. */
  rounds(): number[] {
    const { rows } = this.log.index;
    return this.messages().filter((row) => rows.direction(row) === 'out' && rows.kind(row) === 'request');
  }

  /** What the server sent while it ran, newest first. */
  *events(): Generator<number> {
    const { rows } = this.log.index;
    for (const row of rows.membersOf(this.row)) if (rows.isMessage(row) && rows.direction(row) === 'in') yield row;
  }

  /** The row that holds its latest answer. It differs from `row` after input rounds or a task. */
  get answerRow(): number {
    return this.log.index.rows.answer.get(this.row) || this.row;
  }

  response(): Content | undefined {
    return responseOf(this.log, this.answerRow);
  }

  /** Where `response` holds the answer. A `tasks/get` that was sent on its own has its own result as its answer. */
  placeIn(response: unknown): AnswerPlace {
    return answerIn(this.answerRow === this.row ? '' : this.log.index.rows.methodOf(this.answerRow), response);
  }

  /** A poll that reports a failed or cancelled task is itself a success, so its state is not the call's. */
  get state(): RowState {
    const { answerRow, log } = this;
    const { rows } = log.index;
    const state = rows.state(answerRow);
    if (state !== 'ok' || answerRow === this.row || !rows.methodOf(answerRow).startsWith('tasks/')) return state;
    const place = this.placeIn(this.response()?.value);
    if (place.type === 'ended') return place.status === 'cancelled' ? 'cancelled' : 'failed';
    if (place.type === 'result') return dig(place.value, 'isError') === true ? 'tool-error' : 'ok';
    return place.type === 'error' ? 'error' : 'pending';
  }
}
