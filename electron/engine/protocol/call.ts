// A call from its first request to its final answer, through any input rounds or task.
import type { TaskStatus } from '#shared/api/calls';
import type { Answer, Question } from '#shared/api/protocol';
import type { Failure } from '#shared/api/servers';
import { objectText, quote, withValue } from '#shared/json/edit';
import { entriesAt, textAt } from '#shared/json/spans';
import { asNumber, asString, dig, tryParse, type JsonObject } from '#shared/json/value';
import { limits } from '#shared/limits';
import { CALL_METHODS, createdTaskId } from '#shared/wire/message';
import { pause } from '../waiting';
import { resultOf } from './channel';
import type { Connection } from './connection';
import type { Reply } from './peer';

const DEFAULT_POLL_MS = 500;
const MIN_POLL_MS = 50;

export interface CallOptions {
  signal?: AbortSignal;
  /** Told the row of the first request. */
  onRow?: (row: number) => void;
  onProgress?: (params: JsonObject) => void;
  onTask?: (task: TaskStatus) => void;
}

export interface CallEnd {
  /** The row of the first request. */
  row: number;
  /** The last request, and what came of it. */
  method: string;
  reply: Reply;
}

class Call {
  readonly #signal: AbortSignal;
  #row = 0;

  constructor(
    private readonly connection: Connection,
    private readonly options: CallOptions,
  ) {
    this.#signal = options.signal ?? new AbortController().signal;
  }

  /** A question is withdrawn when the call is cancelled, and also when the connection closes. */
  async #ask(question: Question): Promise<Answer | undefined> {
    const withdrawn = new AbortController();
    for (const signal of [this.#signal, this.connection.closing]) {
      if (signal.aborted) return undefined;
      signal.addEventListener('abort', () => withdrawn.abort(), { signal: withdrawn.signal });
    }
    return this.connection.serverRequests.answer(question, withdrawn.signal).finally(() => withdrawn.abort());
  }

  async #request(method: string, params: string, cancellable = true): Promise<CallEnd> {
    const onProgress = CALL_METHODS.includes(method)
      ? (progress: JsonObject) => this.options.onProgress?.(progress)
      : undefined;
    const reply = await this.connection.channel.request(method, params, {
      signal: cancellable ? this.#signal : undefined,
      onProgress,
      onRow: this.#row ? undefined : this.options.onRow,
      uncancellable: method.startsWith('tasks/'),
    });
    this.#row ||= reply.row;
    return { row: this.#row, method, reply };
  }

  #stop(method: string, failure?: Failure): CallEnd {
    const reason = this.#signal.aborted ? 'cancelled' : 'failed';
    const fallback = {
      message: this.#signal.aborted ? 'The call was cancelled.' : 'The connection closed during the call.',
    };
    return {
      row: this.#row,
      method,
      reply: { type: 'unanswered', reason, failure: failure ?? fallback, row: this.#row },
    };
  }

  /** The answers to the `inputRequests` of a result, or why there are none. */
  async #gather(
    response: string,
    skip = new Set<string>(),
  ): Promise<{ responses: [string, string][] } | { failure?: Failure }> {
    const responses: [string, string][] = [];
    for (const [name, request] of entriesAt(response, 'result', 'inputRequests')) {
      const key = String(name);
      if (skip.has(key)) continue;
      const method = asString(dig(tryParse(request), 'method')) ?? 'an unnamed request';
      const answer = await this.#ask({ method, params: textAt(request, 'params') ?? '{}' });
      if (!answer) return {};
      if ('error' in answer)
        return { failure: { message: `The server needs an answer to ${method} to go on, and got none.` } };
      responses.push([key, answer.result]);
      skip.add(key);
    }
    return { responses };
  }

  async run(method: string, params: string): Promise<CallEnd> {
    let end = await this.#request(method, params);
    for (
      let round = 1;
      end.reply.type === 'response' && dig(resultOf(end.reply), 'resultType') === 'input_required';
      round++
    ) {
      if (round > limits.inputRounds)
        return this.#stop(method, {
          message: `The server asked for input ${limits.inputRounds} times in one call, so it was stopped.`,
        });
      const gathered = await this.#gather(end.reply.text);
      if (!('responses' in gathered)) return this.#stop(method, gathered.failure);
      if (this.#signal.aborted || !this.connection.isOpen) return this.#stop(method);
      const state = textAt(end.reply.text, 'result', 'requestState');
      let next =
        gathered.responses.length > 0 ? withValue(params, ['inputResponses'], objectText(gathered.responses)) : params;
      if (state !== undefined) next = withValue(next, ['requestState'], state);
      end = await this.#request(method, next);
    }
    const result = resultOf(end.reply);
    const taskId = method === 'tools/call' ? createdTaskId(result) : undefined;
    return taskId === undefined ? end : this.#follow(taskId, dig(result, 'task') ?? result);
  }

  async #follow(taskId: string, created: unknown): Promise<CallEnd> {
    const { modern } = this.connection.channel;
    const params = objectText({ taskId: quote(taskId) });
    const answered = new Set<string>();
    // In 2025-11-25 the server's questions and the result both come through one long `tasks/result`.
    let awaited: Promise<CallEnd> | undefined;
    for (let task = created; ;) {
      const status = asString(dig(task, 'status')) ?? 'working';
      this.options.onTask?.({ taskId, status, message: asString(dig(task, 'statusMessage')) });
      if (!modern && status !== 'working') awaited ??= this.#request('tasks/result', params);
      if (awaited && status !== 'working' && status !== 'input_required') return awaited;
      const interval = asNumber(dig(task, 'pollIntervalMs') ?? dig(task, 'pollInterval')) ?? DEFAULT_POLL_MS;
      const settled = task === created && status !== 'working';
      const early = await Promise.race([
        pause(settled ? 0 : Math.max(interval, MIN_POLL_MS), this.#signal),
        ...(awaited ? [awaited] : []),
      ]);
      if (!this.connection.isOpen) return this.#stop('tasks/get');
      if (this.#signal.aborted) return this.#request('tasks/cancel', params, false);
      if (early) return early;

      const end = await this.#request('tasks/get', params, false);
      task = resultOf(end.reply);
      const now = dig(task, 'status');
      if (end.reply.type !== 'response' || task === undefined || now === 'cancelled') return end;
      if (!modern || now === 'working') continue;
      if (now !== 'input_required') return end;
      const gathered = await this.#gather(end.reply.text, answered);
      if (!this.connection.isOpen) return this.#stop('tasks/get');
      if (!('responses' in gathered)) return this.#request('tasks/cancel', params, false);
      if (gathered.responses.length === 0) continue;
      const update = await this.#request(
        'tasks/update',
        withValue(params, ['inputResponses'], objectText(gathered.responses)),
        false,
      );
      if (resultOf(update.reply) === undefined) return update;
    }
  }
}

export const runCall = (
  connection: Connection,
  method: string,
  params: string,
  options: CallOptions = {},
): Promise<CallEnd> => new Call(connection, options).run(method, params);
