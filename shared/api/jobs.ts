/** The kinds of work that may take seconds. */
export type JobKind = 'export' | 'fixture' | 'mock' | 'contract' | 'session' | 'upload' | 'report';

export interface JobsApi {
  /** From 0 to 1 while such work is under way. */
  jobProgress(kind: JobKind): number | undefined;
  /** Makes the call that began the work reject, with nothing changed. */
  cancelJob(kind: JobKind): void;
}
