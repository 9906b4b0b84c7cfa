// What every listener does to keep other machines and other sites out.
import { once } from 'node:events';
import type { IncomingMessage, Server } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Any port will do, since SSH and containers forward one port to another. */
const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i;

/** Why a request must be refused, if it must. One with no `Origin` was not made by another site's script. */
export function foreignReason(
  { headers: { host = '', origin } }: Pick<IncomingMessage, 'headers'>,
  pages: 'own-page' | 'any-local-page',
): string | undefined {
  if (!LOOPBACK_HOST.test(host)) return 'The Host header must name localhost or 127.0.0.1.';
  if (origin === undefined) return undefined;
  const originHost = /^https?:\/\/(.*)$/.exec(origin)?.[1] ?? '';
  const allowed = pages === 'own-page' ? origin === `http://${host}` : LOOPBACK_HOST.test(originHost);
  return allowed ? undefined : 'Requests from that Origin are not allowed.';
}

/** Resolves to the server's origin. Port 0 picks a free one. */
export async function listenOnLoopback(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const problem = code === 'EADDRINUSE' ? 'is already in use' : `cannot be used (${message})`;
    throw new Error(`Port ${port} ${problem}. Choose another, or 0 for any free port.`, { cause });
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
