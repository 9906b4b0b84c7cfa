import { once } from 'node:events';
import { Agent, request, type ClientRequest, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { limits } from '#shared/limits';
import type { TargetOf } from '#shared/servers/config';
import { overrideHeaders, type Header } from '#shared/wire/http-head';
import { portOf } from '../../net/http/address';
import { Dialer } from '../../net/http/dial';
import { networkFailure, proxyRefusal } from '../../net/http/network-failures';
import { loginHeader, proxyFor } from '../../net/http/proxy';
import { FailureError, failureText } from '../../system/failure';

/** Shorter than servers keep an idle socket, so that no request meets one that is closing. */
const IDLE_SOCKET_MS = 1500;

/** The way to the server behind an HTTP tap. Unlike Wirelens's own client it reuses sockets, as the host would. */
export interface Upstream {
  url: URL;
  send(method: string | undefined, path: string, headers: Header[]): ClientRequest;
  explain(error: unknown): string;
}

export async function openUpstream({ url: address, headers: settings, network }: TargetOf<'url'>): Promise<Upstream> {
  const url = new URL(address);
  const dialer = new Dialer(network, url);
  const proxy = proxyFor(url, network);
  const login = proxy ? loginHeader('Proxy-Authorization', proxy) : [];
  const tunnels = proxy !== undefined && url.protocol === 'https:';
  const open = await dialer.prepare(proxy ?? url);
  const { tls } = await dialer.prepare(url);

  async function connect(): Promise<Socket> {
    if (!tunnels) return open();
    const path = `${url.hostname}:${portOf(url)}`;
    const asked = request({
      method: 'CONNECT',
      path,
      headers: ['Host', path, ...login.flat()],
      createConnection: open,
    }).end();
    const [{ statusCode = 0 }, over] = (await once(asked, 'connect').catch((error: unknown) => {
      throw new FailureError(networkFailure(error, url, proxy));
    })) as [IncomingMessage, Socket];
    if (statusCode === 200) return (await dialer.prepare(url, { over }))();
    over.destroy();
    throw new FailureError(proxyRefusal(proxy, path, statusCode));
  }

  const agent = new Agent({ keepAlive: true, timeout: IDLE_SOCKET_MS });
  agent.createConnection = (_options, done) => {
    connect().then((socket) => done?.(null, socket), done as (error: unknown) => void);
    return undefined;
  };
  const given = settings.flatMap(({ name, value }): Header[] => (name ? [[name, value]] : []));
  const added = overrideHeaders([...loginHeader('Authorization', url), ...(tunnels ? [] : login)], given);
  const prefix = proxy && !tunnels ? url.origin : '';
  return {
    url,
    send: (method, path, headers) =>
      request({
        agent,
        method,
        path: prefix + path,
        headers: overrideHeaders(headers, added).flat(),
        maxHeaderSize: limits.headerBytes,
      }),
    explain: (error) =>
      failureText(
        error instanceof FailureError ? error.failure : networkFailure(error, url, tunnels ? undefined : proxy, tls),
      ),
  };
}
