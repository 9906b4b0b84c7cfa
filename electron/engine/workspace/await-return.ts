import { connect } from 'node:net';
import { pause } from '../waiting';

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 2000;

const accepts = (url: URL): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = connect(Number(url.port) || (url.protocol === 'https:' ? 443 : 80), url.hostname.replace(/^\[|\]$/g, ''));
    const settle = (accepted: boolean) => () => {
      socket.destroy();
      resolve(accepted);
    };
    socket.setTimeout(LONGEST_WAIT_MS, settle(false)).once('connect', settle(true)).once('error', settle(false));
  });

/** Waits until the server's port accepts connections again. It sends nothing, so the log stays quiet meanwhile. */
export async function awaitReturn(url: URL, signal: AbortSignal): Promise<void> {
  for (let wait = FIRST_WAIT_MS; !signal.aborted; wait = Math.min(wait * 1.3, LONGEST_WAIT_MS)) {
    await pause(wait, signal);
    if (!signal.aborted && (await accepts(url))) return;
  }
}
