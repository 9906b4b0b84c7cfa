import type { Level } from '../rules/rule';
import type { Failure } from './servers';

/** A `note` breaks no rule, and `unchecked` means that the answer proved nothing either way. */
export type CheckStatus = 'failed' | 'note' | 'unchecked' | 'passed';

interface Observation {
  outcome: CheckStatus;
  /** What happened, with secrets masked. */
  detail: string;
  /** The row of the log that shows it. */
  row?: number;
  revision?: string;
}

export interface CheckResult extends Observation {
  rule: string;
  /** The fault if one was found, and otherwise the expectation. */
  title: string;
  /** What a probe verifies. */
  expectation?: string;
  level: Level;
  why: string;
  fix: string;
  specification: string;
}

export interface Advice extends Observation {
  topic: 'host' | 'browser' | 'deployment' | 'eras';
  title: string;
}

export interface CheckReport {
  state: 'running' | 'done' | 'cancelled';
  /** How far the probes of one revision have got. */
  progress?: { revision: string; done: number; total: number };
  revisions: string[];
  results: CheckResult[];
  advice: Advice[];
  /** Why the server could not be checked, or not to the end. */
  failure?: Failure;
}

export interface CheckApi {
  /** Resolves when the check has ended. `origin` is that of a page that should be able to use the server. */
  runCheck(serverId: string, origin?: string): Promise<void>;
  /** The server's running or latest check. */
  checkReport(serverId: string): CheckReport | undefined;
  cancelCheck(serverId: string): void;
}
