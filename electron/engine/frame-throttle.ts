const FRAME_MS = 16;
/** A quick call is over by then, so its result is not held up by the drawing of its wait. */
const GATHER_MS = 6;
/** Nobody can read a flood, and drawing it on every frame would take the processor from the server and the recording. */
const FLOOD_PER_MS = 10;
const FLOOD_MS = 120;

/** Returns a trigger that runs `work` soon, and at most once a frame. When nothing triggers it, no timer runs. */
export function oncePerFrame(work: () => void): (changes?: number) => void {
  let scheduled = false;
  let triggers = 0;
  let gap = FRAME_MS;
  let last = -Infinity;
  const run = () => {
    scheduled = false;
    const now = performance.now();
    gap = triggers / (now - last) > FLOOD_PER_MS ? FLOOD_MS : FRAME_MS;
    triggers = 0;
    last = now;
    work();
  };
  return (changes = 1) => {
    triggers += changes;
    if (scheduled) return;
    scheduled = true;
    setTimeout(run, Math.max(last + gap - performance.now(), GATHER_MS));
  };
}
