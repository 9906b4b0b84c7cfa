/** Long work that can be paused. After each step it says how far it has come, from 0 to 1. */
export type Work<Result> = Generator<number, Result, void>;

/** `steps` as the stretch of a larger work that runs from `from` to `to`. */
export function* stretch<Result>(from: number, to: number, steps: Work<Result>): Work<Result> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    yield from + (to - from) * step.value;
  }
}

export function finish<Result>(steps: Work<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
