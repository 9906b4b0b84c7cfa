import { accepts } from '../../net/http/address';
import { pause } from '../../system/waiting';

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 2000;

/** Waits until the server's port accepts connections again. It sends nothing, so the log stays quiet meanwhile. */
export async function awaitReturn(url: URL, signal: AbortSignal): Promise<void> {
  for (let wait = FIRST_WAIT_MS; !signal.aborted; wait = Math.min(wait * 1.3, LONGEST_WAIT_MS)) {
    await pause(wait, signal);
    if (!signal.aborted && (await accepts(url))) return;
  }
}
