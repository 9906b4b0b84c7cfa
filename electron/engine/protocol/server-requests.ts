import type { Answer, Question } from '#shared/api/protocol';
import { textAt } from '#shared/json/spans';
import { asString, dig, type JsonObject } from '#shared/json/value';
import { idKey } from '#shared/wire/message';
import { ERROR_CODE } from '#shared/wire/revisions';
import type { Channel } from './channel';
import type { Message } from './peer';

/** Resolves to `undefined` if `signal` withdraws the question. */
export type Ask = (question: Question, signal: AbortSignal) => Promise<Answer | undefined>;

const FOR_A_PERSON = ['elicitation/create', 'sampling/createMessage'];

/** Answers what a server asks, whether as its own request or inside an `input_required` result. */
export class ServerRequests {
  readonly #open = new Map<string, AbortController>();

  constructor(
    private readonly channel: Channel,
    private readonly ask: Ask | undefined,
  ) {}

  answer(question: Question, signal: AbortSignal): Promise<Answer | undefined> {
    const { options, peer } = this.channel;
    const { method } = question;
    if (method === 'ping') return Promise.resolve({ result: '{}' });
    if (method === 'roots/list' && options.capabilities.includes('roots'))
      return Promise.resolve({ result: JSON.stringify({ roots: options.roots }) });
    if (this.ask && FOR_A_PERSON.includes(method)) return peer.holding(this.ask(question, signal));
    return Promise.resolve({
      error: JSON.stringify({ code: ERROR_CODE.methodNotFound, message: `This client does not answer ${method}.` }),
    });
  }

  async handle({ text, value }: Message): Promise<void> {
    const id = idKey(value.id, text);
    const withdrawn = new AbortController();
    this.#open.set(id, withdrawn);
    const answer = await this.answer(
      { method: asString(value.method) ?? '', params: textAt(text, 'params') ?? '{}' },
      withdrawn.signal,
    );
    this.#open.delete(id);
    if (answer && this.channel.peer.transport) await this.channel.respond(text, answer);
  }

  notice(notification: JsonObject): void {
    if (notification.method === 'notifications/cancelled')
      this.#open.get(idKey(dig(notification, 'params', 'requestId')))?.abort();
  }

  withdrawAll(): void {
    for (const withdrawn of this.#open.values()) withdrawn.abort();
  }
}
