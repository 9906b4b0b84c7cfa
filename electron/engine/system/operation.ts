import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { OperationState } from '#shared/api/operations';
import type { Work } from '#shared/work';

/** How long work may hold the engine before traffic and windows get a turn. */
const SLICE_MS = 10;

/** Runs `work` in slices. Rejects once the signal aborts. */
export async function pace<Result>(
  work: Work<Result>,
  watcher: { signal?: AbortSignal; showShare?(share: number): void } = {},
): Promise<Result> {
  for (let turnEnds = performance.now() + SLICE_MS; ;) {
    watcher.signal?.throwIfAborted();
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < turnEnds) continue;
    watcher.showShare?.(step.value);
    await yieldToEvents();
    turnEnds = performance.now() + SLICE_MS;
  }
}

/** Long work that says how far it has come, and can be cancelled. */
export class Operation {
  readonly #stop = new AbortController();
  readonly signal = this.#stop.signal;
  /** What it is busy with, such as "Writing". */
  stage: string | undefined;

  constructor(
    readonly state: OperationState,
    private readonly onChange: () => void,
  ) {}

  update(change: Partial<OperationState>): void {
    Object.assign(this.state, change);
    this.onChange();
  }

  /** `share` is from 0 to 1. */
  showShare(share: number): void {
    this.update({ progress: { progress: share, total: 1, message: this.stage } });
  }

  pace<Result>(stage: string, work: Work<Result>): Promise<Result> {
    this.stage = stage;
    return pace(work, this);
  }

  cancel(): void {
    this.#stop.abort(new Error('It was cancelled, and nothing was changed.'));
  }
}

/** The operations that are under way in one session. */
export class Operations {
  readonly #running = new Map<Operation, Promise<unknown>>();

  constructor(private readonly onChange: () => void) {}

  /** `id` is the kind, unless it is given. */
  run<Result>(
    state: Omit<OperationState, 'id'> & { id?: string },
    work: (operation: Operation) => Promise<Result>,
  ): Promise<Result> {
    const operation = new Operation({ id: state.kind, ...state }, this.onChange);
    const result = (async () => work(operation))().finally(() => {
      this.#running.delete(operation);
      this.onChange();
    });
    this.#running.set(operation, result);
    this.onChange();
    return result;
  }

  /** The same, after cancelling the one that has this id and waiting for its end. */
  replace: Operations['run'] = (state, work) => {
    const earlier = this.cancel(state.id ?? state.kind);
    return this.run(state, async (operation) => {
      await earlier;
      return work(operation);
    });
  };

  /** Without `id`, all of them. Resolves when they have ended. */
  async cancel(id?: string): Promise<void> {
    const chosen = [...this.#running].filter(([{ state }]) => state.id === (id ?? state.id));
    for (const [operation] of chosen) operation.cancel();
    await Promise.allSettled(chosen.map(([, result]) => result));
  }

  states(): OperationState[] {
    return Array.from(this.#running.keys(), ({ state }) => state);
  }
}
