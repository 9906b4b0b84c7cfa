import type { MatchRules } from '../fixtures/fixture';
import type { Failure } from './servers';

/** `failed` is no answer at all. `waiting` has not been sent. */
export type VerdictState = 'waiting' | 'passed' | 'differs' | 'accepted' | 'skipped' | 'failed';

export interface Verdict {
  /** The exchange's position in the fixture, from 0. */
  index: number;
  /** Its method, and what it is about. */
  label: string;
  state: VerdictState;
  /** Why it was skipped, or failed. */
  reason?: string;
  rowId?: number;
}

export interface ShownDifference {
  path: string;
  /** The path with `[*]` for each position, as a rule wants it. */
  rulePath: string;
  expected?: string;
  actual?: string;
}

export interface ReplayState {
  fileName: string;
  revision?: string;
  total: number;
  counts: Record<VerdictState, number>;
  /** The first exchanges, and later ones that need a look. */
  verdicts: Verdict[];
  running: boolean;
  /** Why the connection did not open. */
  failure?: Failure;
  unsaved: boolean;
}

export interface VerdictDetail {
  /** Indented JSON. `actual` departs from `expected` only where that counts. */
  expected: string;
  actual: string;
  differences: ShownDifference[];
  moreDifferences: number;
  rules: MatchRules;
}

export interface ReplayApi {
  /** Reads the file, and connects to nothing. */
  openFixture(path: string): Promise<void>;
  replayState(): ReplayState | undefined;
  /** Resolves when the replay has ended. */
  replay(serverId: string): Promise<void>;
  cancelReplay(): void;
  verdictDetail(index: number): VerdictDetail;
  acceptAnswer(index: number): void;
  /** Without `kind`, the rule is removed. */
  setMatchRule(index: number, path: string, kind?: keyof MatchRules): void;
  saveFixture(path: string): Promise<void>;
}
