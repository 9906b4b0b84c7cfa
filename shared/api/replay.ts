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
  seconds?: number;
}

export interface ShownDifference {
  path: string;
  /** The path with `[*]` for each position, as a rule wants it. */
  rulePath: string;
  expected?: string;
  actual?: string;
}

export interface ExplainedVerdict extends Verdict {
  differences: ShownDifference[];
  moreDifferences: number;
}

/** A secret that a request needs, and that only the person can give. */
export interface AskedSecret {
  name: string;
  /** The first exchange that sends it. */
  index: number;
}

export interface ReplayState {
  fileName: string;
  revision?: string;
  total: number;
  counts: Record<VerdictState, number>;
  /** The first exchanges, and later ones that need a look. */
  verdicts: Verdict[];
  /** The server of the latest run. */
  serverId?: string;
  running: boolean;
  /** Why the connection did not open, or why a run with no difference is no pass. */
  failure?: Failure;
  /** What the latest replay on that server asked for. While it is `waiting` for a value, nothing has been sent. */
  secrets?: { serverId: string; asked: AskedSecret[]; waiting: boolean };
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
  /** Reads the file, and connects to nothing. Errors call it `name`. With `toBeFilled`, answers may be missing. */
  openFixture(path: string, options?: { name?: string; toBeFilled?: boolean }): Promise<void>;
  /** Verdicts hold for one server. For another than that of the latest run, every exchange is `waiting`. */
  replayState(serverId?: string): ReplayState | undefined;
  /** Resolves when the replay has ended. `typed` has the values of the asked secrets, by name. */
  replay(serverId: string, typed?: [name: string, value: string][]): Promise<void>;
  /** Those that the latest run has reached, from the exchange at `start` on. With `toTheEnd`, the waiting ones too. */
  verdicts(start: number, toTheEnd?: boolean): ExplainedVerdict[];
  verdictDetail(index: number, serverId?: string): VerdictDetail;
  acceptAnswer(index: number): void;
  acceptAll(): Promise<void>;
  /** Without `kind`, the rule is removed. */
  setMatchRule(index: number, path: string, kind?: keyof MatchRules): void;
  saveFixture(path: string): Promise<void>;
}
