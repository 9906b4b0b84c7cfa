import { asString, dig, isObject, type JsonObject } from '#shared/json/value';
import type { Direction } from '#shared/log/rows';
import { answerIn } from '#shared/wire/answer';
import { CALL_METHODS, createdTaskId, idKey } from '#shared/wire/message';
import { META } from '#shared/wire/revisions';
import type { Conversation, OpenRequest } from './conversation';
import type { RowTable } from './tables';

/** Such a notification is about what it names, even if that is not known here. */
const namesOwner = (params: unknown): boolean =>
  isObject(params) &&
  (params.progressToken ?? params.requestId ?? params.taskId ?? dig(params._meta, META.subscriptionId)) !== undefined;

/** Works out, from the traffic alone, which call of one connection a message belongs to. */
export class CallLinks {
  readonly #byProgressToken = new Map<string, OpenRequest>();
  readonly #byTask = new Map<string, number>();
  /** Calls that were asked for input, by what their next round will repeat. */
  readonly #byRound = new Map<string, number>();
  /** The rows that were answered with a request for input, by their ids. */
  readonly #askedBack = new Map<string, number>();
  /** Tasks that have their answer, which asking about them again must not replace. */
  readonly #settled = new Set<number>();

  constructor(
    private readonly rows: RowTable,
    private readonly conversation: Conversation,
  ) {}

  #roundKey(row: number, requestState: unknown): string {
    return `${this.rows.method.get(row)} ${this.rows.name.get(row)} ${asString(requestState) ?? ''}`;
  }

  /** Joins the message's `row`, which is labelled already, to its call. `streamRow` is the exchange that streamed it. */
  link(message: JsonObject, direction: Direction, row: number, streamRow = 0): void {
    const { params } = message;
    const { open } = this.conversation;
    let parent: number | undefined;
    if (isObject(params)) {
      const taskId = params.taskId ?? (params._meta && dig(params._meta, META.relatedTask, 'taskId'));
      if (typeof taskId === 'string') parent = this.#byTask.get(taskId);
      else if (params.progressToken !== undefined) parent = this.requestWithToken(idKey(params.progressToken))?.row;
      else if (params.requestId !== undefined)
        parent = open[direction === 'out' ? 'out' : 'in'].get(idKey(params.requestId))?.row;
      else if (params.inputResponses !== undefined || params.requestState !== undefined) {
        const key = this.#roundKey(row, params.requestState);
        parent = this.#byRound.get(key);
        this.#byRound.delete(key);
      } else if (params._meta && direction === 'in')
        parent = open.out.get(idKey(dig(params._meta, META.subscriptionId)))?.row;
    }
    if (!parent && streamRow && this.rows.kind(streamRow) === 'request') parent = streamRow;
    // Streamable HTTP keeps its GET stream for notifications that belong to no call, though servers ask questions there.
    const isLoose = !namesOwner(params) && (!streamRow || this.conversation.isLegacySse);
    const mayBelong = message.id === undefined ? isLoose : message.method !== 'ping';
    if (!parent && direction === 'in' && mayBelong) parent = this.#onlyRunningCall();
    if (parent) this.rows.join(row, parent);
  }

  /** On a shared channel a server's message names no call, so it is linked only when there is no doubt. */
  #onlyRunningCall(): number | undefined {
    let found: number | undefined;
    for (const { row, method } of this.conversation.open.out.values()) {
      if (!CALL_METHODS.includes(method) || this.rows.state(row) !== 'pending') continue;
      if (found) return undefined;
      found = row;
    }
    return found;
  }

  /** The request or task that may still report progress under a token. */
  requestWithToken(token: string): OpenRequest | undefined {
    return this.#byProgressToken.get(token);
  }

  opened(request: OpenRequest): void {
    const { row, method, token } = request;
    if (token !== undefined) this.#byProgressToken.set(token, request);
    const root = this.rows.root(row);
    if (root !== row && !this.#settled.has(root) && (CALL_METHODS.includes(method) || method === 'tasks/result'))
      this.rows.answer.set(root, row);
  }

  /** Takes in that the client gave up a call between two rounds, and returns the row of the last one or 0. */
  abandoned(id: string, failureRecord: number): number {
    const row = this.#askedBack.get(id) ?? 0;
    if (this.rows.state(row) !== 'input-required') return 0;
    this.rows.failure.set(row, failureRecord);
    this.rows.setState(row, 'cancelled');
    return row;
  }

  /** Takes in that the server no longer wants an answer to its request. `row` is that of the notification. */
  withdrawn(id: string, row: number): void {
    const question = this.conversation.open.in.get(id)?.row ?? 0;
    if (this.rows.state(question) !== 'pending') return;
    this.rows.finish(question, 'cancelled', this.rows.time.get(row));
  }

  answered({ row, method, token }: OpenRequest, id: string, result: unknown): void {
    const { rows } = this;
    const root = rows.root(row);
    const taskId = createdTaskId(result);
    if (taskId !== undefined) this.#byTask.set(taskId, root);
    else if (token !== undefined && this.#byProgressToken.get(token)?.row === row) this.#byProgressToken.delete(token);
    if (dig(result, 'resultType') === 'input_required') {
      this.#byRound.set(this.#roundKey(row, dig(result, 'requestState')), root);
      this.#askedBack.set(id, row);
    }
    if (root === row || !method.startsWith('tasks/') || this.#settled.has(root)) return;
    const ends =
      result === undefined || (method !== 'tasks/update' && answerIn(method, { result }).type !== 'unfinished');
    const awaitsResult = rows.methodOf(rows.answer.get(root)) === 'tasks/result';
    // In 2025-11-25 a failed task still has a result to fetch.
    const failedBare = dig(result, 'status') === 'failed' && dig(result, 'error') === undefined;
    if (ends && !failedBare) this.#settled.add(root);
    if (this.#settled.has(root) || (method === 'tasks/get' && !awaitsResult)) rows.answer.set(root, row);
  }
}
