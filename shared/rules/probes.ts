import type { Rule } from './rule';

/** The rules that need a request of their own, which `wirelens check` sends. */
export const PROBE_RULES: readonly Rule[] = [];
