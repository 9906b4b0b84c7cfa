import { PROBE_RULES } from './probes';
import type { Rule } from './rule';

export const RULES: readonly Rule[] = [...PROBE_RULES];

const byId = new Map(RULES.map((rule) => [rule.id, rule]));

export const ruleById = (id: string): Rule | undefined => byId.get(id);
