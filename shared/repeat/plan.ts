import type { RepeatPlan } from '../api/stats';
import { formatCount } from '../format';
import { limits } from '../limits';

const MOST: RepeatPlan = { count: limits.repeatCount, concurrency: limits.repeatConcurrency };

export const planProblem = (part: keyof RepeatPlan, value: number): string | undefined =>
  Number.isInteger(value) && value >= 1 && value <= MOST[part]
    ? undefined
    : `Give a whole number from 1 to ${formatCount(MOST[part])}.`;
