import { unescape } from 'node:querystring';
import { limits } from '#shared/limits';
import { headerValue, overrideHeaders, type Header } from '#shared/wire/http-head';
import { FailureError } from '../failure';
import type { Tape } from '../recording/tape';
import { VERSION } from '../version';
import { exchange, type HttpRequest, type HttpResponse } from './exchange';

export type { HttpResponse };

/** Node writes a header one byte a character, so UTF-8 has to be spelled out. */
const asBytes = ([name, value]: Header): Header => [name, Buffer.from(value).toString('latin1')];

function redirectTarget({ status, headers, url }: HttpResponse, method: string): URL | undefined {
  const location = headerValue(headers, 'location');
  const keepsRequest = status === 307 || status === 308 || (method === 'GET' && [301, 302, 303].includes(status));
  if (!keepsRequest || location === undefined || !URL.canParse(location, url.href)) return undefined;
  const target = new URL(location, url);
  // Headers and body may both hold credentials, so no other origin gets them.
  return target.origin === url.origin ? target : undefined;
}

/** The HTTP side of one connection: the person's headers, redirects, and ending whatever is still open. */
export class HttpClient {
  readonly url: URL;
  readonly #custom: Header[];
  readonly #closing = new AbortController();
  readonly #running = new Map<AbortController, Promise<unknown>>();

  constructor(
    readonly tape: Tape,
    url: string,
    custom: Header[],
  ) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new FailureError({
        message: `"${url}" is not an http or https URL.`,
        hint: 'It looks like http://localhost:3000/mcp.',
      });
    }
    this.url = new URL(url);
    const { username, password } = this.url;
    const login = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
    this.#custom = overrideHeaders(username || password ? [['Authorization', `Basic ${login}`]] : [], custom);
  }

  /** Aborted when the connection closes. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** Every header of a request: the usual ones, then `generated`, with the person's own winning over both. */
  headersFor(url: URL, generated: Header[], body?: string): Header[] {
    const length: Header[] = body === undefined ? [] : [['Content-Length', String(Buffer.byteLength(body))]];
    const usual: Header[] = [['Host', url.host], ['User-Agent', `wirelens/${VERSION}`], ...generated, ...length];
    return overrideHeaders(usual, url.origin === this.url.origin ? this.#custom : []);
  }

  /** Completes the headers, and follows redirects within the origin. Each hop is its own exchange. */
  async request(request: HttpRequest): Promise<HttpResponse> {
    let { url } = request;
    for (let hops = 0; hops <= limits.redirects; hops++) {
      const response = await this.verbatim({
        ...request,
        url,
        headers: this.headersFor(url, request.headers, request.body),
      });
      const target = redirectTarget(response, request.method);
      if (!target) return response;
      url = target;
    }
    throw new FailureError({ message: `The server redirected more than ${limits.redirects} times in a row.` });
  }

  /** One exchange, with exactly these headers. */
  async verbatim(request: HttpRequest): Promise<HttpResponse> {
    const controller = new AbortController();
    const abort = () => controller.abort();
    if (request.signal?.aborted || this.closing.aborted)
      throw new FailureError({ message: 'The connection is closed.' });
    request.signal?.addEventListener('abort', abort);
    const running = exchange(this.tape, {
      ...request,
      headers: request.headers.map(asBytes),
      signal: controller.signal,
    });
    this.#running.set(controller, running);
    try {
      return await running;
    } finally {
      this.#running.delete(controller);
      request.signal?.removeEventListener('abort', abort);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const controller of this.#running.keys()) controller.abort();
    await Promise.allSettled(this.#running.values());
  }
}
