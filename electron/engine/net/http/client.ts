import { limits } from '#shared/limits';
import { hideInText } from '#shared/secrets/settings';
import type { NetworkSettings, TargetOf } from '#shared/servers/config';
import { headerValue, overrideHeaders, type Header } from '#shared/wire/http-head';
import type { Recorder } from '../../recording/recorder';
import { failed, FailureError } from '../../system/failure';
import { VERSION } from '../../system/version';
import { hostOf, portOf } from './address';
import { Cookies } from './cookies';
import { Dialer, isPrivateAddress, PrivateAddressError } from './dial';
import { exchange, type HttpRequest, type HttpResponse } from './exchange';
import { proxyRefusal } from './network-failures';
import { loginHeader, proxyFor } from './proxy';

export type { HttpResponse };

/** Supplies the token for the server's own origin. */
export interface Credentials {
  readonly authorization: string | undefined;
  /** When the last sign-in ended, by `performance.now()`. It is infinite during one. */
  readonly busyUntil: number;
  /** The request's headers, with a fresh DPoP proof if they hold a token that needs one. */
  withProof(request: HttpRequest): Promise<Header[]>;
  /** Calls `send`, and again if the server refuses and a better token can be had. */
  authorize(send: () => Promise<HttpResponse>): Promise<HttpResponse>;
}

/** Node writes a header one byte a character, so UTF-8 has to be spelled out. */
const asBytes = ([name, value]: Header): Header => [name, Buffer.from(value).toString('latin1')];

function redirectTarget({ status, headers, url }: HttpResponse, method: string): URL | undefined {
  const location = headerValue(headers, 'location');
  const keepsRequest = status === 307 || status === 308 || (method === 'GET' && [301, 302, 303].includes(status));
  const target = keepsRequest && location !== undefined ? URL.parse(location, url.href) : null;
  // Headers and body may both hold credentials, so no other origin gets them.
  return target?.origin === url.origin ? target : undefined;
}

function withCookies(headers: Header[], cookies: string): Header[] {
  const own = headerValue(headers, 'cookie');
  return cookies ? overrideHeaders(headers, [['Cookie', own ? `${own}; ${cookies}` : cookies]]) : headers;
}

/** The HTTP side of one connection: the person's headers, cookies, redirects, the proxy, and ending what is still open. */
export class HttpClient {
  readonly url: URL;
  readonly cookies = new Cookies();
  credentials: Credentials | undefined;
  readonly #custom: Header[];
  readonly #network: NetworkSettings;
  readonly #dialer: Dialer;
  readonly #closing = new AbortController();
  readonly #running = new Map<AbortController, Promise<unknown>>();

  constructor(
    readonly recorder: Recorder,
    { url, headers, network }: TargetOf<'url'>,
  ) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw failed(`"${url}" is not an http or https URL.`, 'It looks like http://localhost:3000/mcp.');
    }
    this.url = new URL(url);
    const custom = headers.flatMap(({ name, value }): Header[] => (name ? [[name, value]] : []));
    this.#custom = overrideHeaders(loginHeader('Authorization', this.url), custom);
    this.#network = network;
    this.#dialer = new Dialer(network, this.url);
    if (network.insecure && this.url.protocol === 'https:') {
      recorder.note(
        `The TLS certificate of ${this.url.hostname} is not verified, so anyone in between can read and change this traffic.`,
      );
    }
  }

  /** Aborted when the connection closes. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  get hasOwnAuthorization(): boolean {
    return headerValue(this.#custom, 'authorization') !== undefined;
  }

  /** Every header of a request: the usual ones, then `generated`, with the person's own winning over both. */
  headersFor(url: URL, generated: Header[], body?: string): Header[] {
    const length: Header[] = body === undefined ? [] : [['Content-Length', String(Buffer.byteLength(body))]];
    const usual: Header[] = [['Host', url.host], ['User-Agent', `wirelens/${VERSION}`], ...generated, ...length];
    if (url.origin !== this.url.origin) return usual;
    const token = this.credentials?.authorization;
    return overrideHeaders(usual, token ? [['Authorization', token], ...this.#custom] : this.#custom);
  }

  /** Completes the headers, and follows redirects within the origin. Each hop is its own exchange. */
  request(request: HttpRequest): Promise<HttpResponse> {
    const send = () => this.#follow(request);
    return this.credentials ? this.credentials.authorize(send) : send();
  }

  async #follow(request: HttpRequest): Promise<HttpResponse> {
    let { url } = request;
    for (let hops = 0; hops <= limits.redirects; hops++) {
      const usual = this.headersFor(url, request.headers, request.body);
      const headers = withCookies(usual, await this.cookies.headerFor(url));
      const response = await this.verbatim({ ...request, url, headers });
      const target = redirectTarget(response, request.method);
      if (!target) return response;
      url = target;
    }
    throw failed(`The server redirected more than ${limits.redirects} times in a row.`);
  }

  /** One exchange, with exactly these headers and those that a proxy needs. */
  async verbatim(request: HttpRequest): Promise<HttpResponse> {
    const headers = this.credentials ? await this.credentials.withProof(request) : request.headers;
    const controller = new AbortController();
    const abort = () => controller.abort();
    if (request.signal?.aborted || this.closing.aborted) throw failed('The connection is closed.');
    request.signal?.addEventListener('abort', abort);
    const onHead = (response: HttpResponse) => {
      void this.cookies.store(response.url, response.headers);
      request.onHead?.(response);
    };
    const running = this.#route({ ...request, headers: headers.map(asBytes), signal: controller.signal, onHead });
    this.#running.set(controller, running);
    try {
      return await running;
    } finally {
      this.#running.delete(controller);
      request.signal?.removeEventListener('abort', abort);
    }
  }

  async #route(request: HttpRequest): Promise<HttpResponse> {
    const { recorder } = this;
    const { url, publicOnly, purpose, signal, onRow } = request;
    const proxy = proxyFor(url, this.#network);
    if (!proxy) return exchange(recorder, request, { open: await this.#dialer.prepare(url, { publicOnly }) });
    if (publicOnly && isPrivateAddress(hostOf(url))) throw new PrivateAddressError(url.hostname);
    hideInText(proxy.href, recorder.vault.forServer(undefined).keep);
    const login = loginHeader('Proxy-Authorization', proxy);
    const open = await this.#dialer.prepare(proxy);
    if (url.protocol === 'http:') {
      const headers = [...request.headers, ...login];
      return exchange(
        recorder,
        { ...request, headers },
        { open, proxy, target: url.origin + url.pathname + url.search },
      );
    }
    const target = `${url.hostname}:${portOf(url)}`;
    const headers: Header[] = [['Host', target], ...login];
    const asked = { url, method: 'CONNECT', headers, purpose, signal, onRow };
    const { tunnel, status } = await exchange(recorder, asked, { open, proxy, target });
    try {
      if (!tunnel) throw new FailureError(proxyRefusal(proxy, target, status));
      return await exchange(recorder, request, { open: await this.#dialer.prepare(url, { over: tunnel }) });
    } finally {
      tunnel?.destroy();
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const controller of this.#running.keys()) controller.abort();
    await Promise.allSettled(this.#running.values());
  }
}
