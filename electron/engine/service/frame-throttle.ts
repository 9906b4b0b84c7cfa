const FRAME_MS = 16;
/** Long enough to tell a flood from a few changes. */
const GATHER_MS = 6;
/** Nobody can read a flood, and drawing it on every frame would take the processor from the server and the recording. */
const FLOOD_PER_MS = 10;
/** The gap in a flood grows from the first figure to the second. */
const [FLOOD_MS, LONG_FLOOD_MS] = [120, 250];

/** An update that is costly to make, such as that of a long list that is still growing, is costly to draw too. */
const REST_FACTOR = 5;

/** Returns a trigger that runs `work` soon, and at most once a frame. When nothing triggers it, no timer runs. */
export function oncePerFrame(work: () => void): (changes?: number) => void {
  let triggers = 0;
  let firstTrigger = 0;
  let restsUntil = 0;
  let floodGap = FLOOD_MS;
  function runIfDue() {
    const now = performance.now();
    const flooding = triggers > FLOOD_PER_MS * (now - firstTrigger);
    const wait = flooding ? firstTrigger + floodGap - now : 0;
    if (wait >= 1) return void setTimeout(runIfDue, wait);
    floodGap = flooding ? Math.min(floodGap * 1.2, LONG_FLOOD_MS) : FLOOD_MS;
    triggers = 0;
    restsUntil = now + FRAME_MS;
    work();
    restsUntil = Math.max(restsUntil, now + Math.min((performance.now() - now) * REST_FACTOR, LONG_FLOOD_MS));
  }
  return (changes = 1) => {
    if (triggers === 0) {
      firstTrigger = performance.now();
      setTimeout(runIfDue, Math.max(restsUntil - firstTrigger, GATHER_MS));
    }
    triggers += changes;
  };
}
