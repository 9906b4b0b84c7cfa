import { formatDuration } from '#shared/format';
import { asString, dig, tryParse } from '#shared/json/value';
import type { Header } from '#shared/wire/http-head';
import { hostOf } from '../../net/http/address';
import { HttpClient, type HttpResponse } from '../../net/http/client';
import { isPrivateAddress, PrivateAddressError } from '../../net/http/dial';
import { failed, FailureError } from '../../system/failure';
import { MAX_TIMER_MS } from '../../system/waiting';
import type { Attempt } from './attempt';
import { isPublic } from './challenge';

const isLoopback = ({ hostname }: URL): boolean =>
  /^(?:localhost|127(?:\.\d+){3}|\[::1\])$|\.localhost$/.test(hostname);

function requireSecure(url: URL, what: string): void {
  if (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url))) return;
  throw failed(
    `${what} ${url.protocol}${url.host && '//'}${url.host} is refused: it must be https, or http on loopback.`,
    "Correct the authorization server's metadata, or override the endpoint.",
  );
}

/** Discovery goes on to its next URL after a 500 or 502, which some servers answer for a path that they lack. */
const isOutage = (status: number, method: string): boolean =>
  [408, 425, 429, 503, 504].includes(status) || (status >= 500 && method !== 'GET');

function outage({ url, status, body }: HttpResponse): FailureError {
  const value = tryParse(body?.text ?? '');
  const said = ['error', 'error_description'].flatMap((name) => asString(dig(value, name)) ?? []).join(': ');
  return failed(`${url.host} answered HTTP ${status}${said && ` (${said})`}.`, 'Try again later.');
}

/** The requests of one attempt. It has a client of its own, so the MCP server's token and cookies never go along. */
export class AuthNetwork {
  readonly #client: HttpClient;
  /** The origins that the person typed. */
  readonly #typed: string[];

  constructor(
    private readonly attempt: Attempt,
    /** Whether a public server has had a say in where requests go. */
    private guarded: boolean,
    /** The private origins that the person allowed. */
    readonly allowed: string[],
  ) {
    const { recorder, target, settings } = attempt.host;
    const { issuer, authorizationEndpoint, tokenEndpoint, registrationEndpoint, idpIssuer } = settings;
    const endpoints = [authorizationEndpoint, tokenEndpoint, registrationEndpoint, settings.idpTokenEndpoint];
    this.#client = new HttpClient(recorder, target);
    this.#typed = [target.url, issuer, idpIssuer, ...endpoints].flatMap((url) => URL.parse(url ?? '')?.origin ?? []);
  }

  #publicOnly({ origin }: URL): boolean {
    return this.guarded && !this.#typed.includes(origin) && !this.allowed.includes(origin);
  }

  async #askConsent(url: URL): Promise<void> {
    const { attempt } = this;
    const allowed =
      attempt.host.attended &&
      (await attempt.ask(
        { kind: 'consent', host: url.host, url: url.href },
        new Promise<boolean>((resolve) => (attempt.answerConsent = resolve)),
      ));
    if (!allowed) {
      const hint = 'If you trust it, allow it when asked, or name it as the issuer in the sign-in settings (--issuer).';
      throw new FailureError({ ...new PrivateAddressError(url.host).failure, hint });
    }
    attempt.note(`Requests to the private address ${url.origin} were allowed.`);
    this.allowed.push(url.origin);
  }

  /** For a URL that the browser is to open. */
  async vet(url: URL): Promise<void> {
    requireSecure(url, 'The authorization URL');
    if (this.#publicOnly(url) && (isLoopback(url) || isPrivateAddress(hostOf(url)))) await this.#askConsent(url);
  }

  async #send(url: URL, method: string, headers: Header[], body: string | undefined): Promise<HttpResponse> {
    const { attempt } = this;
    const { timeoutMs } = attempt.host;
    const timeout = AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), MAX_TIMER_MS));
    const signal = AbortSignal.any([attempt.signal, timeout]);
    try {
      return await this.#client.request({
        url,
        method,
        headers,
        body,
        signal,
        purpose: 'auth',
        publicOnly: this.#publicOnly(url),
        onRow: attempt.addRow,
      });
    } catch (error) {
      if (timeout.aborted) throw failed(`${url.host} did not answer in ${formatDuration(timeoutMs)}.`);
      if (!(error instanceof PrivateAddressError)) throw error;
      await this.#askConsent(url);
      return this.#send(url, method, headers, body);
    }
  }

  /** What the SDK is given in place of the global `fetch`. */
  readonly fetch = async (address: string | URL, init: RequestInit = {}): Promise<Response> => {
    const url = new URL(address);
    const { method = 'GET' } = init;
    if (method !== 'GET' || url.protocol !== 'http:') requireSecure(url, 'The endpoint');
    const body = init.body ? await new Response(init.body).text() : undefined;
    const response = await this.#send(url, method, [...new Headers(init.headers)], body);
    this.guarded ||= isPublic(response);
    // The SDK would take the body for a refusal, or the status for a lack of metadata.
    if (isOutage(response.status, method)) throw outage(response);
    // The client has followed the redirects that are safe, and the SDK must not follow any other.
    const headers = response.headers.filter(([name]) => !/^location$/i.test(name));
    return new Response(response.body?.text ?? null, { status: response.status, headers });
  };
}
