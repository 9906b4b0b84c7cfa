import { textAt } from '#shared/json/spans';
import { asObject } from '#shared/json/value';
import type { PassiveRule, SeenMessage } from '#shared/rules/seen';
import { hasMask } from '#shared/secrets/masks';
import { answerIn } from '#shared/wire/answer';
import { contentOf, isTraffic, type WireRecord } from '../../recording/records';
import { checkSome, type SchemaCheck } from '../schema-check';
import type { Reporter } from './reporter';
import { rulebookOf } from './rulebook';
import type { OutputSchema } from './session-facts';

/** What a waiting message takes beyond its text. */
const OVERHEAD_CHARS = 1000;
const BATCH_CHARS = 400_000;

export type ReadRecord = (number: number) => WireRecord | undefined;

/** The number of the record that holds just this message, unmasked, or else 0. */
export type SourceRecord = number;

type Payload = Pick<SeenMessage, 'message' | 'text' | 'body'>;

interface Output {
  declared: OutputSchema;
  revision: string | undefined;
  row: number;
  take: () => Payload | undefined;
}

function structuredText({ message, text, body }: Payload): string | undefined {
  // The result of a task lies inside that of the request that fetched it.
  const path = body === message.result ? ['result'] : ['result', 'result'];
  return textAt(text, ...path, 'structuredContent');
}

/** Puts off the checks that take time. A message waits in memory while there is room, and otherwise on disk. */
export class LaterChecks {
  /** Results that wait to be checked against their tool's output schema. */
  readonly #outputs: Output[] = [];

  constructor(
    private readonly reporter: Reporter,
    private readonly read: ReadRecord,
  ) {}

  /** Returns the way to get the message back, once. */
  #keep({ message, text, body, asked }: SeenMessage, source: SourceRecord): (() => Payload | undefined) | undefined {
    const held =
      this.reporter.mask || !source
        ? this.reporter.findings.backlog.hold({ message, text, body }, text.length + OVERHEAD_CHARS)
        : undefined;
    return held ?? (source ? this.#rereader(source, asked?.method ?? '') : undefined);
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

  run(rules: PassiveRule[], seen: SeenMessage, row: number, source: SourceRecord): void {
    const { message: _message, text: _text, body: _body, ...context } = seen;
    const take = this.#keep(seen, source);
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

  checkOutput(declared: OutputSchema, seen: SeenMessage, row: number, source: SourceRecord): void {
    const applies = rulebookOf(seen.revision).rules.some(({ output }) => output);
    const take = applies && !hasMask(seen.text) && this.#keep(seen, source);
    if (!take) return;
    if (this.#outputs.push({ declared, revision: seen.revision, row, take }) === 1)
      this.reporter.findings.backlog.add((pause) => this.#checkOutputs(this.#outputs.splice(0), pause));
  }

  async #checkOutputs(outputs: Output[], pause: () => Promise<void> | undefined): Promise<void> {
    const batch: (Output & SchemaCheck)[] = [];
    const judgeBatch = async () => {
      while (batch.length > 0) {
        await pause();
        const validations = await checkSome(batch);
        for (const [at, { revision, row }] of batch.splice(0, validations.length).entries())
          this.reporter.each(revision, row, (rule) => validations[at] && rule.output?.(validations[at]));
      }
    };
    let chars = 0;
    for (const output of outputs) {
      const payload = output.take();
      if (!payload) continue;
      batch.push({
        ...output,
        schema: output.declared.value,
        value: payload.body.structuredContent,
        chars: payload.text.length,
        texts: () => ({ schema: output.declared.text(), value: structuredText(payload) }),
      });
      chars += payload.text.length + OVERHEAD_CHARS;
      if (chars < BATCH_CHARS) continue;
      await judgeBatch();
      chars = 0;
    }
    await judgeBatch();
  }
}
