import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { JobKind } from '#shared/api/jobs';
import type { Work } from '#shared/work';

/** How long work may hold the engine before traffic and windows get a turn. */
const SLICE_MS = 15;

export class Job {
  progress = 0;
  readonly #stop = new AbortController();
  readonly signal = this.#stop.signal;

  cancel(): void {
    this.#stop.abort(new Error('It was cancelled, and nothing was changed.'));
  }

  /** Rejects once the job is cancelled. */
  async pace<Result>(steps: Work<Result>, onPause?: (progress: number) => void): Promise<Result> {
    for (;;) {
      this.signal.throwIfAborted();
      for (const turnEnds = performance.now() + SLICE_MS; performance.now() < turnEnds;) {
        const step = steps.next();
        if (step.done) return step.value;
        this.progress = step.value;
      }
      onPause?.(this.progress);
      await yieldToEvents();
    }
  }
}

/** The long work that is under way in one session. */
export class Jobs {
  readonly #running = new Map<Job, JobKind>();

  async run<Result>(kind: JobKind, work: (job: Job) => Promise<Result>): Promise<Result> {
    const job = new Job();
    this.#running.set(job, kind);
    try {
      return await work(job);
    } finally {
      this.#running.delete(job);
    }
  }

  progressOf(kind: JobKind): number | undefined {
    return [...this.#running].findLast(([, its]) => its === kind)?.[0].progress;
  }

  /** Without `kind`, all of them. */
  cancel(kind?: JobKind): void {
    for (const [job, its] of this.#running) if (its === (kind ?? its)) job.cancel();
  }
}
