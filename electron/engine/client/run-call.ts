// A call from its first request to its final answer, through any input rounds or task.
import type { Progress, TaskStatus } from '#shared/api/operations';
import type { Failure } from '#shared/api/servers';
import { objectText, quote, withoutValue, withValue } from '#shared/json/edit';
import { entriesAt, textAt } from '#shared/json/spans';
import { asNumber, asString, dig, tryParse, type JsonObject } from '#shared/json/value';
import { limits } from '#shared/limits';
import { isRunningTask, pollDelay } from '#shared/wire/answer';
import { CALL_METHODS, createdTaskId, idKey } from '#shared/wire/message';
import { pause, settlesWithin } from '../system/waiting';
import { resultOf } from './channel';
import type { Connection } from './connect';
import type { Message, Reply, SendOptions } from './peer';

const DEFAULT_POLL_MS = 500;
const ROUND_PAUSE_MS = 50;
const MAX_ROUND_PAUSE_MS = 250;
const CANCELLED = 'The call was cancelled.';
/** Without a reason of its own, each abort would make an error and collect its stack. */
const OVER = new DOMException('The call is over.', 'AbortError');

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

/** Passes a task's status on, and returns it. */
type Report = (task: unknown) => string;

const withMember = (params: string, name: string, value: string | undefined): string =>
  value === undefined ? withoutValue(params, [name]) : withValue(params, [name], value);

const asksForInput = (reply: Reply): reply is Reply & Message =>
  dig(resultOf(reply), 'resultType') === 'input_required';

class CallRunner {
  readonly #signal: AbortSignal;
  /** Aborted when the call is cancelled, its connection closes, or it has ended. */
  readonly #over = new AbortController();
  #row = 0;

  constructor(
    private readonly connection: Connection,
    private readonly options: CallOptions,
  ) {
    this.#signal = options.signal ?? new AbortController().signal;
    for (const signal of [this.#signal, connection.closing])
      signal.addEventListener('abort', () => this.#over.abort(OVER), { signal: this.#over.signal });
  }

  async #request(method: string, params: string, options?: SendOptions): Promise<CallEnd> {
    if (this.#row && !this.connection.isOpen) return this.#stop(method);
    const reply = await this.connection.channel.request(method, params, {
      signal: this.#over.signal,
      onProgress: CALL_METHODS.includes(method) ? (progress) => this.options.onProgress?.(progress) : undefined,
      progressUntil: this.#over.signal,
      onRow: this.#row ? undefined : this.options.onRow,
      uncancellable: method.startsWith('tasks/'),
      ...options,
    });
    this.#row ||= reply.row;
    return { row: this.#row, method, reply };
  }

  #stop(method: string, failure?: Failure): CallEnd {
    const reason = this.#signal.aborted ? 'cancelled' : 'failed';
    const message = this.#signal.aborted ? CANCELLED : 'The connection closed during the call.';
    const row = this.#row;
    return { row, method, reply: { type: 'unanswered', reason, failure: failure ?? { message }, row } };
  }

  /** Between rounds no request is open, so nothing on the wire would show that the call was cancelled. */
  #stopAfter({ method, reply }: CallEnd, failure?: Failure): CallEnd {
    if (this.#signal.aborted && reply.type === 'response') {
      const id = idKey(reply.value.id, reply.text);
      this.connection.recorder.record({ type: 'unanswered', id, reason: 'cancelled', message: CANCELLED });
    }
    return this.#stop(method, failure);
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
      const answer = await this.connection.serverRequests.answer(
        { method, params: textAt(request, 'params') ?? '{}' },
        this.#over.signal,
      );
      if (!answer) return {};
      if ('error' in answer)
        return { failure: { message: `The server needs an answer to ${method} to go on, and got none.` } };
      responses.push([key, answer.result]);
      skip.add(key);
    }
    return { responses };
  }

  run(method: string, params: string): Promise<CallEnd> {
    return this.#runRounds(method, params).finally(() => this.#over.abort(OVER));
  }

  async #runRounds(method: string, params: string): Promise<CallEnd> {
    let end = await this.#request(method, params);
    for (let round = 1; asksForInput(end.reply); round++) {
      if (round > limits.inputRounds)
        return this.#stop(method, {
          message: `The server asked for input ${limits.inputRounds} times in one call, so it was stopped.`,
        });
      const gathered = await this.#gather(end.reply.text);
      if (!('responses' in gathered)) return this.#stopAfter(end, gathered.failure);
      const { responses } = gathered;
      // A server that asks nothing is buying time, and quick retries would use up its rounds.
      if (responses.length === 0)
        await pause(Math.min((round - 1) * ROUND_PAUSE_MS, MAX_ROUND_PAUSE_MS), this.#over.signal);
      if (this.#over.signal.aborted) return this.#stopAfter(end);
      const answers = withMember(params, 'inputResponses', responses.length > 0 ? objectText(responses) : undefined);
      const next = withMember(answers, 'requestState', textAt(end.reply.text, 'result', 'requestState'));
      end = await this.#request(method, next);
    }
    const result = resultOf(end.reply);
    const taskId = method === 'tools/call' ? createdTaskId(result) : undefined;
    return taskId === undefined ? end : this.#follow(taskId, dig(result, 'task') ?? result);
  }

  async #follow(taskId: string, created: unknown): Promise<CallEnd> {
    const params = objectText({ taskId: quote(taskId) });
    const report = (task: unknown) => {
      const status = asString(dig(task, 'status')) ?? 'working';
      this.options.onTask?.({ taskId, status, message: asString(dig(task, 'statusMessage')) });
      return status;
    };
    const end = await (this.connection.channel.modern
      ? this.#pollExtensionTask(params, created, report)
      : this.#pollCoreTask(params, created, report));
    return !end || (this.#signal.aborted && end.reply.type === 'unanswered')
      ? this.#request('tasks/cancel', params, { signal: undefined })
      : end;
  }

  #untilNextPoll(task: unknown): Promise<void> {
    return pause(pollDelay(task, DEFAULT_POLL_MS), this.#over.signal);
  }

  /** The 2026 extension, where `tasks/get` carries the questions and the result. `undefined` gives the task up. */
  async #pollExtensionTask(params: string, created: unknown, report: Report): Promise<CallEnd | undefined> {
    const answered = new Set<string>();
    if (report(created) === 'working') await this.#untilNextPoll(created);
    while (!this.#over.signal.aborted) {
      const end = await this.#request('tasks/get', params);
      const task = resultOf(end.reply);
      if (end.reply.type !== 'response' || task === undefined || !isRunningTask(report(task))) return end;
      const gathered = await this.#gather(end.reply.text, answered);
      if (!('responses' in gathered)) return undefined;
      if (gathered.responses.length > 0) {
        const answers = withValue(params, ['inputResponses'], objectText(gathered.responses));
        const update = await this.#request('tasks/update', answers);
        if (resultOf(update.reply) === undefined) return update;
      }
      await this.#untilNextPoll(task);
    }
    return undefined;
  }

  /** The 2025-11-25 form, where the questions and the result come through one long `tasks/result`. */
  async #pollCoreTask(params: string, created: unknown, report: Report): Promise<CallEnd | undefined> {
    let awaited: Promise<CallEnd> | undefined;
    let task = created;
    for (let status = report(task); isRunningTask(status); status = report(task)) {
      // It lasts as long as the task does. The polls show that the server is alive.
      if (status === 'input_required') awaited ??= this.#request('tasks/result', params, { endless: true });
      const early = await Promise.race([this.#untilNextPoll(task), ...(awaited ? [awaited] : [])]);
      if (this.#over.signal.aborted) return undefined;
      if (early?.reply.type === 'response') return early;
      if (early) awaited = undefined;
      const end = await this.#request('tasks/get', params);
      task = resultOf(end.reply);
      if (task === undefined || dig(task, 'status') === 'cancelled') return end;
    }
    if (awaited && (await settlesWithin(awaited, this.connection.config.options.timeoutMs))) return awaited;
    return this.#request('tasks/result', params);
  }
}

/** The params of a progress notification, as they may be shown. */
export const progressOf = ({ progress, total, message }: JsonObject, { recorder }: Connection): Progress => ({
  progress: asNumber(progress) ?? 0,
  total: asNumber(total),
  message: typeof message === 'string' ? recorder.vault.mask(message) : undefined,
});

export const runCall = (
  connection: Connection,
  method: string,
  params: string,
  options: CallOptions = {},
): Promise<CallEnd> => new CallRunner(connection, options).run(method, params);
