import { shapeOf } from '#shared/rules/message-shapes';
import { PASSIVE_RULES } from '#shared/rules/passive';
import { levelIn } from '#shared/rules/rule';
import type { PassiveRule, SeenMessage } from '#shared/rules/seen';

export type MessageClass = 'response' | 'error' | 'result' | 'input_required' | 'task' | 'request' | 'notification';

/** What judges one kind of message. */
export interface Bench {
  rules: PassiveRule[];
  shape: SeenMessage['shape'];
}

/** A server can invent any number of methods. */
const MAX_BENCHES = 500;

function topicsOf(kind: MessageClass, method: string): string[] {
  if (kind === 'request' || kind === 'notification') {
    const fits =
      method.includes('/') &&
      !method.endsWith(' result') &&
      method.startsWith('notifications/') === (kind === 'notification');
    return fits ? [method, kind] : [kind];
  }
  if (kind === 'result') return [`${method} result`, 'result', 'response'];
  return kind === 'input_required' || kind === 'task' ? [kind, 'result', 'response'] : [kind, 'response'];
}

/** The passive rules of one revision, sorted by what they look at. */
class Rulebook {
  readonly rules: PassiveRule[];
  readonly textRules: PassiveRule[];
  readonly payloadRules: PassiveRule[];
  readonly #benches = new Map<string, Bench>();
  #last: { kind: MessageClass; method: string; bench: Bench } | undefined;

  constructor(readonly revision: string | undefined) {
    this.rules = PASSIVE_RULES.filter((rule) => levelIn(rule, revision));
    this.payloadRules = this.rules.filter(({ payload }) => payload);
    this.textRules = this.#about(['text']);
  }

  #about(wanted: string[]): PassiveRule[] {
    return this.rules.filter(({ topics }) => topics?.some((topic) => wanted.includes(topic)));
  }

  benchFor(kind: MessageClass, method: string): Bench {
    if (this.#last?.kind === kind && this.#last.method === method) return this.#last.bench;
    const key = `${kind} ${method}`;
    let bench = this.#benches.get(key);
    if (!bench) {
      const topics = topicsOf(kind, method);
      bench = {
        rules: this.#about(topics),
        shape: this.revision === undefined ? undefined : shapeOf(this.revision, topics[0] ?? ''),
      };
      if (this.#benches.size < MAX_BENCHES) this.#benches.set(key, bench);
    }
    this.#last = { kind, method, bench };
    return bench;
  }
}

const rulebooks = new Map<string | undefined, Rulebook>();

let latest: Rulebook | undefined;

export function rulebookOf(revision: string | undefined): Rulebook {
  if (latest && latest.revision === revision) return latest;
  let rulebook = rulebooks.get(revision);
  if (!rulebook) rulebooks.set(revision, (rulebook = new Rulebook(revision)));
  return (latest = rulebook);
}
