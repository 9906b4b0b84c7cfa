import { matcherOf } from '#shared/rules/message-shapes';
import { PASSIVE_RULES } from '#shared/rules/passive';
import { levelIn } from '#shared/rules/rule';
import type { PassiveRule, SeenMessage } from '#shared/rules/seen';

export type MessageClass = 'response' | 'error' | 'result' | 'input_required' | 'task' | 'request' | 'notification';

/** What judges one kind of message. */
export interface RuleSet {
  rules: PassiveRule[];
  shape: SeenMessage['shape'];
}

/** A server can invent any number of methods. */
const MAX_RULE_SETS = 500;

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
  readonly #ruleSets = new Map<string, RuleSet>();
  #last: { kind: MessageClass; method: string; ruleSet: RuleSet } | undefined;

  constructor(readonly revision: string | undefined) {
    this.rules = PASSIVE_RULES.filter((rule) => levelIn(rule, revision));
    this.payloadRules = this.rules.filter(({ payload }) => payload);
    this.textRules = this.#about(['text']);
  }

  #about(wanted: string[]): PassiveRule[] {
    return this.rules.filter(({ topics }) => topics?.some((topic) => wanted.includes(topic)));
  }

  ruleSetFor(kind: MessageClass, method: string): RuleSet {
    if (this.#last?.kind === kind && this.#last.method === method) return this.#last.ruleSet;
    const key = `${kind} ${method}`;
    let ruleSet = this.#ruleSets.get(key);
    if (!ruleSet) {
      const topics = topicsOf(kind, method);
      ruleSet = {
        rules: this.#about(topics),
        shape: this.revision === undefined ? undefined : matcherOf(this.revision, topics[0] ?? ''),
      };
      if (this.#ruleSets.size < MAX_RULE_SETS) this.#ruleSets.set(key, ruleSet);
    }
    this.#last = { kind, method, ruleSet };
    return ruleSet;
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
