import type { Host } from '#shared/api/host';

const FIRST_RETRY_MS = 100;
const SLOWEST_RETRY_MS = 2000;

/** A WebSocket that holds messages while it is down, and comes back by itself. */
export function socketLink(url: string): Pick<Host, 'send' | 'onMessage' | 'onLink'> {
  const messageListeners: ((message: string) => void)[] = [];
  const linkListeners: ((up: boolean) => void)[] = [];
  const unsent: string[] = [];
  let socket: WebSocket | undefined;
  let lost = false;
  let retryMs = FIRST_RETRY_MS;

  function report(up: boolean) {
    if (lost !== up) return;
    lost = !up;
    for (const listener of linkListeners) listener(up);
  }

  function connect() {
    const opening = new WebSocket(url);
    socket = opening;
    opening.onopen = () => {
      for (const message of unsent.splice(0)) opening.send(message);
      report(true);
    };
    opening.onmessage = ({ data }: MessageEvent<string>) => {
      retryMs = FIRST_RETRY_MS;
      for (const listener of messageListeners) listener(data);
    };
    opening.onclose = () => {
      setTimeout(connect, retryMs);
      retryMs = Math.min(retryMs * 2, SLOWEST_RETRY_MS);
      report(false);
    };
  }

  return {
    send(message) {
      if (socket?.readyState === WebSocket.OPEN) socket.send(message);
      else unsent.push(message);
    },
    onMessage(listener) {
      messageListeners.push(listener);
      // The engine sends its state as soon as a page attaches, so someone must be listening by then.
      if (!socket) connect();
    },
    onLink(listener) {
      linkListeners.push(listener);
    },
  };
}
