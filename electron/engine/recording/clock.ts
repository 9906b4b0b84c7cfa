const DRIFT_MS = 1000;

let origin = performance.timeOrigin;

/**
 * What turns `performance.now()` into the time of day. That clock may stand still while the machine sleeps, so this
 * catches up. It never goes back, since the log is in time order.
 */
export function clockOrigin(): number {
  const behind = Date.now() - (origin + performance.now());
  if (behind > DRIFT_MS) origin += behind;
  return origin;
}
