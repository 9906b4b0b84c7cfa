import type { Answer, Question } from '#shared/api/protocol';
import { withDefault } from '#shared/json/edit';
import { textAt } from '#shared/json/spans';
import { asString, dig, tryParse, type JsonObject } from '#shared/json/value';
import { limits } from '#shared/limits';
import type { ClientCapability } from '#shared/servers/config';
import { idKey } from '#shared/wire/message';
import { ERROR_CODE, META, NEWEST_LEGACY_REVISION } from '#shared/wire/revisions';
import type { Channel } from './channel';
import { ClientTasks, refusal } from './client-tasks';
import type { ServerRequest } from './peer';

/** Resolves to `undefined` if `signal` withdraws the question. */
export type Ask = (question: Question, signal: AbortSignal) => Promise<Answer | undefined>;

const ANSWERS_AT_ONCE = 32;

function capabilityFor({ method, params }: Question): ClientCapability | undefined {
  if (method === 'roots/list') return 'roots';
  if (method === 'sampling/createMessage') return 'sampling';
  if (method !== 'elicitation/create') return undefined;
  return dig(tryParse(params), 'mode') === 'url' ? 'elicitation-url' : 'elicitation-form';
}

/** What a server is told of a question whose call was cancelled, since it may still wait for an answer. */
const dismissal = ({ method }: Question): Answer =>
  method === 'elicitation/create' ? { result: '{"action":"cancel"}' } : refusal(-1, 'The user cancelled the call.');

/** Answers what a server asks, whether as its own request or inside an `input_required` result. */
export class ServerRequests {
  readonly #open = new Map<string, AbortController>();
  readonly #tasks = new ClientTasks();
  readonly #waiting = new Set<[request: string, answer: Answer]>();
  /** The running calls. Each resolves, as it ends, to whether it was cancelled. */
  readonly #calls = new Set<Promise<boolean>>();
  #senders = 0;
  #overrun = false;

  constructor(
    private readonly channel: Channel,
    private readonly ask: Ask | undefined,
  ) {}

  /** Follows a call, whose questions are to be closed if `cancel` ends it. */
  during<End>(cancel: AbortSignal, call: Promise<End>): Promise<End> {
    const end = () => this.#calls.delete(over) && cancel.aborted;
    const over: Promise<boolean> = call.then(end, end);
    this.#calls.add(over);
    return call;
  }

  /** On a shared channel a question names no call. It is orphaned once all that could have asked are over, one cancelled. */
  #orphanedByRunningCalls(): AbortSignal {
    const orphaned = new AbortController();
    void Promise.all(this.#calls).then((cancelled) => cancelled.includes(true) && orphaned.abort());
    return orphaned.signal;
  }

  /** `orphaning` is asked only for a question that goes to the person. */
  async answer(question: Question, signal: AbortSignal, orphaning?: () => AbortSignal): Promise<Answer | undefined> {
    const { options, peer } = this.channel;
    const { method } = question;
    if (method === 'ping') return { result: '{}' };
    const runsTasks = this.channel.revision === NEWEST_LEGACY_REVISION && options.capabilities.includes('tasks');
    if (runsTasks && /^tasks\/(?:get|result|cancel|list)$/.test(method)) return this.#tasks.answer(question);
    const { ask } = this;
    const needed = capabilityFor(question);
    if (needed && options.capabilities.includes(needed)) {
      if (needed === 'roots') return { result: JSON.stringify({ roots: options.roots }) };
      if (ask) {
        const orphaned = orphaning?.();
        const asked = async (withdrawn: AbortSignal) =>
          (await peer.holding(ask(question, orphaned ? AbortSignal.any([withdrawn, orphaned]) : withdrawn))) ??
          (orphaned?.aborted ? dismissal(question) : undefined);
        return runsTasks && textAt(question.params, 'task') ? this.#tasks.start(asked) : asked(signal);
      }
    }
    return method === 'elicitation/create' && options.capabilities.some((name) => name.startsWith('elicitation'))
      ? refusal(ERROR_CODE.invalidParams, 'This client did not declare that mode of elicitation.')
      : refusal(ERROR_CODE.methodNotFound, `This client does not answer ${method}.`);
  }

  async handle({ text, value, orphaned }: ServerRequest): Promise<void> {
    const id = idKey(value.id, text);
    const withdrawn = new AbortController();
    this.#open.set(id, withdrawn);
    const answer = await this.answer(
      { method: asString(value.method) ?? '', params: textAt(text, 'params') ?? '{}' },
      withdrawn.signal,
      () => orphaned ?? this.#orphanedByRunningCalls(),
    );
    this.#open.delete(id);
    if (!answer || !this.channel.peer.transport) return;
    // In 2025-11-25, the answer to a task's question must name the task too.
    const task = textAt(text, 'params', '_meta', META.relatedTask);
    this.#respond(
      text,
      task && 'result' in answer ? { result: withDefault(answer.result, ['_meta', META.relatedTask], task) } : answer,
    );
  }

  /** Over HTTP each answer takes a socket, so those to a flood of requests wait their turn. */
  #respond(request: string, answer: Answer): void {
    if (this.#waiting.size >= limits.waitingMessages) {
      if (!this.#overrun)
        this.channel.recorder.note('The server sends requests faster than it takes their answers, so some get none.');
      this.#overrun = true;
      return;
    }
    this.#waiting.add([request, answer]);
    if (this.#senders < ANSWERS_AT_ONCE) void this.#sendWaiting();
  }

  async #sendWaiting(): Promise<void> {
    this.#senders++;
    try {
      for (const next of this.#waiting) {
        this.#waiting.delete(next);
        if (this.channel.peer.transport) await this.channel.respond(...next);
      }
    } finally {
      this.#senders--;
    }
  }

  notice(notification: JsonObject): void {
    if (notification.method === 'notifications/cancelled')
      this.#open.get(idKey(dig(notification, 'params', 'requestId')))?.abort();
  }

  withdrawAll(): void {
    this.#tasks.withdrawAll();
    for (const withdrawn of this.#open.values()) withdrawn.abort();
  }
}
