import { connect } from 'node:net';

const PROBE_MS = 2000;

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');
export const portOf = (url: URL): number => Number(url.port) || (url.protocol === 'https:' ? 443 : 80);

/** Whether anything listens there. It sends nothing. */
export const accepts = (url: URL): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = connect(portOf(url), hostOf(url));
    const settle = (accepted: boolean) => () => {
      socket.destroy();
      resolve(accepted);
    };
    socket.setTimeout(PROBE_MS, settle(false)).once('connect', settle(true)).once('error', settle(false));
  });
