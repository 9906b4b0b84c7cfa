import { asObject, type JsonObject } from '#shared/json/value';
import type { PassiveRule, SeenMessage } from '#shared/rules/seen';
import { hasMask } from '#shared/secrets/masks';
import { answerIn } from '#shared/wire/answer';
import { contentOf, isTraffic, type WireRecord } from '../recording/records';
import type { Reporter } from './reporter';
import { rulebookOf } from './rulebook';

/** What a waiting message takes beyond its text. */
const OVERHEAD_CHARS = 1000;

export type ReadRecord = (number: number) => WireRecord | undefined;

/** The number of the record that holds just this message, unmasked, or else 0. */
export type Origin = number;

type Payload = Pick<SeenMessage, 'message' | 'text' | 'body'>;

/** Puts off the checks that take time. A message waits in memory while there is room, and otherwise on disk. */
export class LaterChecks {
  constructor(
    private readonly reporter: Reporter,
    private readonly read: ReadRecord,
  ) {}

  /** Returns the way to get the message back, once. */
  #keep({ message, text, body, asked }: SeenMessage, origin: Origin): (() => Payload | undefined) | undefined {
    const held =
      this.reporter.mask || !origin
        ? this.reporter.findings.backlog.hold({ message, text, body }, text.length + OVERHEAD_CHARS)
        : undefined;
    return held ?? (origin ? this.#rereader(origin, asked?.method ?? '') : undefined);
  }

  #rereader(number: number, method: string): () => Payload | undefined {
    return () => {
      const record = this.read(number);
      if (!record || !isTraffic(record)) return undefined;
      const { text, value } = contentOf(record);
      const message = asObject(value);
      const answer = answerIn(method, message);
      return {
        message,
        text,
        body: asObject(answer.type === 'result' ? answer.value : (message.result ?? message.params)),
      };
    };
  }

  run(rules: PassiveRule[], seen: SeenMessage, row: number, origin: Origin): void {
    const { message: _message, text: _text, body: _body, ...context } = seen;
    const take = this.#keep(seen, origin);
    if (take) this.#queueRules(rules, { ...context, session: { ...context.session } }, row, take);
  }

  #queueRules(
    rules: PassiveRule[],
    context: Omit<SeenMessage, keyof Payload>,
    row: number,
    take: () => Payload | undefined,
  ): void {
    const { reporter } = this;
    reporter.findings.backlog.add(async (pause) => {
      const payload = take();
      if (!payload) return;
      for (const rule of rules) {
        await pause();
        reporter.report(rule, context.revision, row, rule.message?.({ ...context, ...payload }));
      }
    });
  }

  checkOutput(schema: JsonObject, seen: SeenMessage, row: number, origin: Origin): void {
    const applies = rulebookOf(seen.revision).rules.some(({ output }) => output);
    const take = applies && !hasMask(seen.text) && this.#keep(seen, origin);
    if (take) this.#queueOutput(schema, seen.revision, row, take);
  }

  #queueOutput(schema: JsonObject, revision: string | undefined, row: number, take: () => Payload | undefined): void {
    const { reporter } = this;
    reporter.findings.backlog.add(async (pause) => {
      const payload = take();
      if (!payload) return;
      await pause();
      const { checkOutput } = await import('../schema-check');
      const verdict = await checkOutput(schema, payload.body.structuredContent, payload.text.length);
      reporter.each(revision, row, (rule) => rule.output?.(verdict));
    });
  }
}
