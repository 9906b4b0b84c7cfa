import type { RowScope } from '../log/rows';
import type { ExportFormat } from './exports';

/** `doubtful` stays readable though it might be a secret. `plain` stays readable because the person chose so. */
export type ValueState = 'masked' | 'doubtful' | 'plain';

export interface ReportedValue {
  /** Names it in `chooseSecret`. It holds for as long as the session is open, also after a choice. */
  id: string;
  state: ValueState;
  /** The name in its mask, or the name that a mask for it would get. */
  name: string;
  /** A few characters to know it by, never all of a secret. Absent if the value is no longer known. */
  excerpt?: string;
  /** The row where it first stands. Absent for a server's settings, a note or a draft. */
  row?: number;
  /** Where in that row or session, such as `$.result.content[0].text` or `header Authorization`. */
  place: string;
  /** How many times it occurs. */
  count: number;
}

/** What a file would hide, and what it would show that deserves a look. */
export interface SecretReport {
  /** Doubtful ones first, and otherwise in the order of the log. */
  values: ReportedValue[];
  /** How many more values there are than the list holds. */
  unlisted: number;
  /** How many session ids are masked. They are not among the values. */
  sessionIds: number;
  /** Why the stored secrets could not be looked for, such as a locked keychain. */
  problem?: string;
}

/** An export, or with `session` the file that Save As writes. */
export type ReportSubject = { format: ExportFormat; scope: RowScope } | 'session';

export interface SecretsApi {
  /** An operation of the kind `report`, which replaces one that is under way. Rejects where the export itself would. */
  reportSecrets(subject: ReportSubject): Promise<SecretReport>;
  /**
   * Masks a reported value everywhere, or marks it as no secret, and keeps that choice with its server. A masked value
   * with no `excerpt` cannot be brought back.
   */
  chooseSecret(id: string, secret: boolean): Promise<void>;
}
