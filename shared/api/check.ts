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
  revisions: string[];
  results: CheckResult[];
  advice: Advice[];
  /** Why the server could not be checked, or not to the end. */
  failure?: Failure;
}

export interface CheckOptions {
  /** That of a page that should be able to use the server. */
  origin?: string;
  /** Replaces the short waits of a check. */
  waitMs?: number;
}

export interface CheckApi {
  /** Resolves when the check has ended. Its progress counts the probes of the revision that its message names. */
  runCheck(serverId: string, options?: CheckOptions): Promise<CheckReport>;
  /** The server's running or latest check. */
  checkReport(serverId: string): CheckReport | undefined;
}
