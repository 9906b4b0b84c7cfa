import { PASSIVE_SECTIONS } from './passive';
import { PROBE_RULES } from './probes';
import type { Rule } from './rule';

/** Every rule, under its heading in the manual. */
export const SECTIONS: Record<string, readonly Rule[]> = {
  ...PASSIVE_SECTIONS,
  'Probed by `wirelens check`': PROBE_RULES,
};

const byId = new Map(Object.values(SECTIONS).flatMap((rules) => rules.map((rule) => [rule.id, rule])));

export const ruleById = (id: string): Rule | undefined => byId.get(id);
