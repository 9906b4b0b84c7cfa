const FRAME_MS = 16;

/** Returns a trigger that runs `work` soon, and at most once a frame. When nothing triggers it, no timer runs. */
export function oncePerFrame(work: () => void): () => void {
  let scheduled = false;
  let last = -Infinity;
  const run = () => {
    scheduled = false;
    last = performance.now();
    work();
  };
  return () => {
    if (scheduled) return;
    scheduled = true;
    const wait = last + FRAME_MS - performance.now();
    if (wait > 0) setTimeout(run, wait);
    else setImmediate(run);
  };
}
