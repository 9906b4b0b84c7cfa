import { clip } from '#shared/format';
import { levelIn } from '#shared/rules/rule';
import type { Breach, PassiveRule, SeenPayload } from '#shared/rules/seen';
import { hasMask } from '#shared/secrets/masks';
import type { Findings } from './findings';
import { rulebookOf } from './rulebook';

const CITED_CHARS = 120;
const LONG_CITATION = /“([^“”]*)”/g;

/** Runs rules for one connection, and turns what they say into findings. */
export class Reporter {
  /** Known only while the traffic is live, when rules see the true bytes. */
  mask: ((text: string) => string) | undefined;
  readonly #reportedOnce = new Set<PassiveRule>();

  constructor(readonly findings: Findings) {}

  /** Runs each rule of the revision. `check` calls the part of a rule that applies. */
  each(revision: string | undefined, row: number, check: (rule: PassiveRule) => Breach): void {
    for (const rule of rulebookOf(revision).rules) this.report(rule, revision, row, check(rule));
  }

  payload(seen: SeenPayload, row: number): void {
    for (const rule of rulebookOf(seen.revision).payloadRules)
      this.report(rule, seen.revision, row, rule.payload?.(seen));
  }

  report(rule: PassiveRule, revision: string | undefined, row: number, breach: Breach): void {
    if (!breach || this.#reportedOnce.has(rule)) return;
    const sentence = typeof breach === 'string' ? breach : breach.message;
    const level = typeof breach === 'string' ? levelIn(rule, revision) : breach.level;
    if (!level || (!rule.despiteMasks && hasMask(sentence))) return;
    if (rule.once) this.#reportedOnce.add(rule);
    this.findings.add({ rule: rule.id, level, row, message: this.#presentable(sentence) });
  }

  /** Masks before it shortens, or the start of a secret would show. */
  #presentable(sentence: string): string {
    const masked = this.mask?.(sentence) ?? sentence;
    return masked.length > CITED_CHARS
      ? masked.replace(LONG_CITATION, (_all, text: string) => `“${clip(text, CITED_CHARS)}”`)
      : masked;
  }
}
