import type { DpopSession } from '@modelcontextprotocol/client';
import type { AuthState, SignOutResult } from '#shared/api/auth';
import type { Failure } from '#shared/api/servers';
import { errorMessage } from '#shared/format';
import { bearerValue } from '#shared/servers/auth-methods';
import type { AuthSettings, ServerOptions, TargetOf } from '#shared/servers/config';
import { headerValue, overrideHeaders, type Header } from '#shared/wire/http-head';
import type { Credentials } from '../../net/http/client';
import type { HttpRequest, HttpResponse } from '../../net/http/exchange';
import type { Recorder } from '../../recording/recorder';
import { failed, FailureError } from '../../system/failure';
import { Attempt, StepError } from './attempt';
import { challengeOf, mayBeOAuth, scopesIn, type Challenge } from './challenge';
import type { TokenNeed } from './flow';
import { describeGrant, hasPassed, isRefreshable, maskGrant, SIGNED_OUT, withhold, type Grant } from './grant';
import { forgetGrants, GrantStore } from './grant-store';

const MAX_STEP_UPS = 2;
/** A token that another connection stored may be refused before a new one is tried. */
const MAX_RENEWALS = 2;

/** Shows a sign-in to a person. It is called on every change of the state. */
export type Attendant = (auth: Authorizer) => void;

interface AuthorizerHost {
  recorder: Recorder;
  target: TargetOf<'url'>;
  options: ServerOptions;
  /** Without one, a sign-in that needs a person fails at once. */
  attendant?: Attendant;
  /** Stops the clocks of requests while `work` goes on. */
  holding<Result>(work: Promise<Result>): Promise<Result>;
  /** The token was forgotten elsewhere, so the streams that it opened must end. */
  onSignedOut?(failure: Failure): void;
}

/** One connection's token: it sends it, and gets another when the server refuses it. */
export class Authorizer implements Credentials {
  busyUntil = -Infinity;
  readonly #settings: AuthSettings;
  /** Absent unless OAuth is in use. */
  #store: GrantStore | undefined;
  #grant: Grant | undefined;
  #dpop: Promise<DpopSession> | undefined;
  #dpopNonce: string | undefined;
  #attempt: Attempt | undefined;
  #running: Promise<unknown> | undefined;
  /** Why no further sign-in starts until the person acts. */
  #stopped: Error | 'no OAuth' | undefined;
  readonly #askedScopes = new Set<string>();
  #closed = false;

  constructor(private readonly host: AuthorizerHost) {
    this.#settings = host.target.auth ?? {};
  }

  /** Takes up a stored token. It is not called if the person sends an Authorization header of their own. */
  async start(url: URL): Promise<void> {
    const { method, token } = this.#settings;
    if (method === 'bearer' && !token?.trim())
      throw failed('The bearer token is empty.', 'Enter one, or choose another way to sign in.');
    if (method === 'bearer' || method === 'none') return;
    this.#store = new GrantStore(url, this.#settings);
    await this.#store.load().then(
      (grant) => grant && this.#adopt(grant),
      (error: unknown) => this.host.recorder.note(`The stored token could not be read. ${errorMessage(error)}`),
    );
  }

  get state(): AuthState | undefined {
    if (!this.#attempt && !this.#grant) return undefined;
    const { steps = [], prompt } = this.#attempt ?? {};
    return { steps: structuredClone(steps), prompt, grant: this.#grant && describeGrant(this.#grant, this.#settings) };
  }

  /** Lets go of a token that another connection or process has signed out of, and says whether it did. */
  dropForgotten(): boolean {
    if (!this.#grant || !this.#store?.isForgotten(this.#grant)) return false;
    this.#attempt = undefined;
    this.#adopt(undefined);
    return true;
  }

  #requireSignedIn(): void {
    if (!this.dropForgotten()) return;
    this.host.recorder.note(SIGNED_OUT.message);
    this.#stopped = new FailureError(SIGNED_OUT);
    this.host.onSignedOut?.(SIGNED_OUT);
    throw this.#stopped;
  }

  #adopt(grant: Grant | undefined): void {
    if (grant) maskGrant(this.host.recorder.vault, grant);
    this.#grant = grant;
    this.#dpop = undefined;
    this.host.attendant?.(this);
  }

  get authorization(): string | undefined {
    const { method, token = '' } = this.#settings;
    if (method === 'bearer') return bearerValue(token);
    return this.#grant && `${this.#grant.dpopKey ? 'DPoP' : 'Bearer'} ${this.#grant.accessToken}`;
  }

  async withProof({ url, method, headers }: HttpRequest): Promise<Header[]> {
    const { dpopKey, accessToken } = this.#grant ?? {};
    if (!dpopKey || headerValue(headers, 'authorization') !== this.authorization) return headers;
    const session = await (this.#dpop ??= import('./flow').then(({ dpopSession }) => dpopSession(dpopKey)));
    return overrideHeaders(headers, [
      ['DPoP', await session.buildProof({ htm: method, htu: url, accessToken, nonce: this.#dpopNonce })],
    ]);
  }

  async #run(store: GrantStore, attended: boolean, work: (attempt: Attempt) => Promise<void>): Promise<void> {
    const { recorder, target, options } = this.host;
    const onChange = () => this.host.attendant?.(this);
    this.#attempt = new Attempt({
      recorder,
      target,
      store,
      onChange,
      settings: this.#settings,
      timeoutMs: options.timeoutMs,
      attended: attended && !!this.host.attendant,
    });
    this.busyUntil = Infinity;
    const running = this.host.holding(work(this.#attempt)).finally(() => {
      this.#running = undefined;
      this.busyUntil = performance.now();
    });
    this.#running = running;
    await running;
  }

  /** Requests that are refused together share one renewal. */
  async #renew(store: GrantStore, need: TokenNeed): Promise<void> {
    // A step-up that the person turned down is not put to them again for the next request in line.
    while (this.#running) await (need.kind === 'scope' ? this.#running : this.#running.catch(() => {}));
    this.#requireSignedIn();
    if (this.#closed || (this.#grant && this.#grant.accessToken !== need.old?.accessToken)) return;
    if (this.#stopped instanceof Error) throw this.#stopped;
    if (this.#stopped) return;
    await this.#run(store, true, async (attempt) => {
      try {
        const grant = await (await import('./flow')).obtainGrant(attempt, need);
        if (grant) this.#adopt(grant);
        else this.#stopped = 'no OAuth';
      } catch (error) {
        this.#requireSignedIn();
        const spent = need.kind === 'refresh' && error instanceof StepError && error.final;
        if (spent) this.#adopt(need.old && { ...need.old, refreshToken: undefined });
        if (need.kind === 'token') this.#stopped = error as Error;
        throw error;
      }
    });
  }

  async #giveUp(store: GrantStore, grant: Grant, { description, error }: Challenge): Promise<never> {
    const failure = {
      message: `The server refused a token that was just issued (${description ?? error ?? 'HTTP 401'}).`,
      hint: `Check that it accepts tokens from ${grant.issuer} for the audience ${grant.resource}, and that its clock is right.`,
    };
    const stopped =
      this.#stopped instanceof Error
        ? this.#stopped
        : (this.#attempt?.fail('Use the token', failure) ?? new FailureError(failure));
    this.#stopped = stopped;
    // It stays in view for its claims, but the next sign-in starts afresh.
    this.#adopt({ ...grant, refreshToken: undefined });
    await store.drop(grant);
    throw stopped;
  }

  /** Whether asking for the challenge's scopes could help. Each is asked for once. */
  #wantsMore({ error, scope }: Challenge, grant: Grant | undefined): boolean {
    if (error !== 'insufficient_scope' || this.#settings.scope) return false;
    const lacking = scopesIn(scope).filter((name) => !grant?.scopes.includes(name));
    if (lacking.length > 0 && (this.#running || this.#grant !== grant)) return true;
    const unasked = lacking.filter((name) => !this.#askedScopes.has(name));
    for (const name of unasked) this.#askedScopes.add(name);
    return unasked.length > 0;
  }

  async authorize(send: () => Promise<HttpResponse>): Promise<HttpResponse> {
    const store = this.#store;
    if (!store) return send();
    this.#requireSignedIn();
    const began = Date.now();
    const first = this.#grant;
    if (first && hasPassed(first.expiresAt) && isRefreshable(first, this.#settings) && !this.#stopped) {
      await this.#renew(store, { kind: 'token', challenge: first.challenge, old: first });
    }
    for (let stepUps = 0, nonces = 0, renewals = 0; ;) {
      const old = this.#grant;
      const response = await send();
      this.#dpopNonce = headerValue(response.headers, 'dpop-nonce') ?? this.#dpopNonce;
      if (response.status !== 401 && response.status !== 403) return response;
      const challenge = challengeOf(response);
      if (challenge.error === 'use_dpop_nonce' && old?.dpopKey) {
        if (nonces++ < 2) continue;
        return response;
      }
      if (response.status === 403) {
        if (stepUps++ >= MAX_STEP_UPS || !this.#wantsMore(challenge, old)) return response;
        challenge.resourceMetadataUrl ??= old?.challenge.resourceMetadataUrl;
      } else if (!mayBeOAuth(challenge) || renewals++ > MAX_RENEWALS) return response;
      else if (old && old !== first && old.issuedAt >= began)
        return old === this.#grant ? this.#giveUp(store, old, challenge) : response;
      await this.#renew(store, { kind: response.status === 403 ? 'scope' : 'token', challenge, old });
      if (this.#grant === old) return response;
    }
  }

  /** The person has asked for something, so a sign-in that failed may be tried once more. */
  allowAgain(): void {
    this.#stopped = undefined;
    this.#askedScopes.clear();
  }

  answerConsent(allow: boolean): void {
    this.#attempt?.answerConsent?.(allow);
  }

  cancel(): void {
    if (this.#running) this.#attempt?.cancel();
  }

  async refresh(): Promise<void> {
    const old = this.#grant;
    if (this.#closed) throw new Error('Connect to the server first.');
    if (!old || !this.#store || !isRefreshable(old, this.#settings))
      throw new Error('There is no token that can be refreshed. Sign out, and sign in again.');
    this.allowAgain();
    await this.#renew(this.#store, { kind: 'refresh', challenge: old.challenge, old });
  }

  /** For every token of the URL, whatever settings got it. They are forgotten even if revoking them fails. */
  async signOut(): Promise<SignOutResult> {
    const { recorder, target } = this.host;
    const url = new URL(target.url);
    const result: SignOutResult = { forgotten: 0, revoked: 0 };
    await this.#settle();
    await this.#run(new GrantStore(url, this.#settings), false, async (attempt) => {
      const held = await attempt.step(
        'Forget the tokens',
        () => forgetGrants(url),
        ({ length }) => (length > 0 ? 'They are removed from this machine.' : 'None were stored.'),
      );
      this.#adopt(undefined);
      result.forgotten = held.length;
      for (const { grant, settings: stored, confidential } of held) {
        maskGrant(recorder.vault, grant);
        const { clientId, clientSecret, privateKey } = this.#settings;
        if (confidential && !(clientId === stored.clientId && (clientSecret || privateKey))) {
          result.problem = `The client ${stored.clientId} got one with its secret, which the present settings do not have. That token stays valid until it expires.`;
          continue;
        }
        const settings = confidential ? { ...stored, clientSecret, privateKey } : stored;
        withhold(recorder.vault, { client_secret: settings.clientSecret });
        try {
          if (await (await import('./flow')).revokeGrant(attempt, grant, settings)) result.revoked++;
        } catch {
          result.problem = attempt.steps.at(-1)?.reason;
        }
      }
    });
    return result;
  }

  async #settle(): Promise<void> {
    while (this.#running) {
      this.cancel();
      await this.#running.catch(() => {});
    }
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.#settle();
  }
}
