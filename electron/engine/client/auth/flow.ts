// Gets and revokes tokens. This file and those it imports use the SDK, which is slow to load, so it is imported late.
import { discoverAuthorizationServerMetadata } from '@modelcontextprotocol/client';
import { asString, dig, tryParse } from '#shared/json/value';
import type { AuthSettings } from '#shared/servers/config';
import { failed, FailureError } from '../../system/failure';
import { oneAtATime } from '../../system/waiting';
import { identityAssertion, suppliedToken } from './assertions';
import { StepError, type Attempt } from './attempt';
import { obtainCode, withCallback } from './browser';
import { scopesIn, type Challenge } from './challenge';
import { discover, type Discovery } from './discovery';
import { newDpopKey } from './dpop';
import { expiryOf, hasPassed, maskGrant, SIGNED_OUT, type Client, type Grant } from './grant';
import { AuthNetwork } from './network';
import { identifyClient, presetClient } from './registration';
import { TokenEndpoint } from './token-endpoint';

export { dpopSession } from './dpop';

export interface TokenNeed {
  /** `refresh` never falls back on the browser. */
  kind: 'token' | 'refresh' | 'scope';
  challenge: Challenge;
  /** The grant that will not do. */
  old?: Grant;
}

const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';

/** Each server's refreshes take turns. A refresh token may be good once only, and several connections share it. */
const refreshes = new Map<string, ReturnType<typeof oneAtATime>>();

const clientOf = ({ client }: Grant, settings: AuthSettings): Client =>
  settings.clientId ? presetClient(settings) : client;

function missingSetting(settings: AuthSettings): string | undefined {
  const { method, clientId, clientSecret, privateKey, idpIssuer, idpTokenEndpoint, idpClientId } = settings;
  const supplied = settings.idToken || settings.idTokenCommand;
  if ((method === 'client-credentials' || method === 'enterprise') && !clientId) return 'a client ID';
  if (method === 'client-credentials' && !clientSecret && !privateKey) return 'a client secret or a private key';
  if (method === 'enterprise' && !idpIssuer && !(idpTokenEndpoint && supplied)) return "the identity provider's issuer";
  if (method === 'enterprise' && !idpClientId) return 'a client ID at the identity provider';
  return method === 'jwt-bearer' && !supplied ? 'a JWT, or a command that prints one' : undefined;
}

class Flow {
  /** What is held for this issuer and resource. Nothing from another issuer is ever used. */
  #held: Grant | undefined;
  #wasStored = false;

  constructor(
    private readonly attempt: Attempt,
    private readonly network: AuthNetwork,
    private readonly discovery: Discovery,
    private readonly need: TokenNeed,
  ) {}

  #scope(): string | undefined {
    const { scope, method = 'oauth' } = this.attempt.host.settings;
    if (scope) return scope;
    const { metadata, resourceMetadata } = this.discovery;
    const scopes = scopesIn(
      ...(this.#held?.scopes ?? []),
      this.need.challenge.scope ?? resourceMetadata?.scopes_supported?.join(' '),
    );
    const offline = method === 'oauth' && scopes.length > 0 && metadata.scopes_supported?.includes('offline_access');
    return scopesIn(...scopes, offline ? 'offline_access' : undefined).join(' ') || undefined;
  }

  #wantsDpop(): boolean {
    const { schemes } = this.need.challenge;
    const required =
      this.discovery.resourceMetadata?.dpop_bound_access_tokens_required ||
      (schemes.includes('dpop') && !schemes.includes('bearer'));
    return this.attempt.host.settings.dpop ?? required;
  }

  async #redeem(
    title: string,
    client: Client,
    parameters: URLSearchParams,
    scope: string | undefined,
    kept: Partial<Grant> = {},
  ): Promise<Grant> {
    const { attempt, network, discovery } = this;
    const { settings, store, recorder } = attempt.host;
    const { metadata, resource } = discovery;
    const request = async (): Promise<Grant> => {
      const key = kept.dpopKey ?? (this.#wantsDpop() ? newDpopKey() : undefined);
      const tokens = await new TokenEndpoint(network, metadata, client, settings).request(parameters, resource, key);
      if (!/^[!-~]+$/.test(tokens.access_token))
        throw failed('The access token is empty, or has characters that a header cannot carry.');
      const grant: Grant = {
        ...kept,
        issuer: metadata.issuer,
        resource,
        // A secret from the settings may come from a variable, and is not written down with the token.
        client: settings.clientId ? { client_id: client.client_id } : client,
        accessToken: tokens.access_token,
        refreshToken: tokens.refresh_token ?? kept.refreshToken,
        dpopKey: /^dpop$/i.test(tokens.token_type) ? key : undefined,
        scopes: scopesIn(tokens.scope ?? scope),
        issuedAt: Date.now(),
        expiresAt: tokens.expires_in ? Date.now() + tokens.expires_in * 1000 : expiryOf(tokens.access_token),
        challenge: this.need.challenge,
        allowed: network.allowed,
      };
      maskGrant(recorder.vault, grant);
      // A renewal must not undo a sign-out that overtook it. A code, though, is the person signing in again.
      if (this.#wasStored && !parameters.has('code') && store.isForgotten(grant)) throw new FailureError(SIGNED_OUT);
      await store.save(grant);
      return grant;
    };
    return attempt.step(
      title,
      request,
      ({ scopes }) => `The token has ${scopes.length > 0 ? `the scope ${scopes.join(' ')}` : 'no scope'}.`,
    );
  }

  /** Another connection or the command line may have renewed the token already. */
  async #reuseOrRefresh(): Promise<Grant | undefined> {
    const { store, recorder, settings } = this.attempt.host;
    const { kind, old, challenge } = this.need;
    const { metadata, resource } = this.discovery;
    const stored = await store.load({ issuer: metadata.issuer, resource });
    this.#wasStored = !!stored;
    // What is no longer stored was refused or signed out of, and serves for its scopes only.
    const spent = old?.issuer === metadata.issuer && old.resource === resource ? old : undefined;
    const held = (this.#held = stored ?? (spent && { ...spent, refreshToken: undefined, idToken: undefined }));
    if (!held) return undefined;
    maskGrant(recorder.vault, held);
    const enough = kind !== 'scope' || scopesIn(challenge.scope).every((scope) => held.scopes.includes(scope));
    if (enough && held.accessToken !== old?.accessToken && !hasPassed(held.expiresAt)) {
      return this.attempt.step(
        'Use the stored token',
        () => store.save(held).then(() => held),
        () => 'It is for this issuer and resource.',
      );
    }
    if (kind === 'scope' || !held.refreshToken || (settings.method ?? 'oauth') !== 'oauth') return undefined;
    const parameters = new URLSearchParams({ grant_type: 'refresh_token', refresh_token: held.refreshToken });
    try {
      return await this.#redeem('Refresh the token', clientOf(held, settings), parameters, held.scopes.join(' '), held);
    } catch (error) {
      if (!(error instanceof StepError && error.refused)) throw error;
      // Another process may have used the refresh token a moment earlier, and stored the next one.
      if (error.final && !(await store.drop(held))) return this.#reuseOrRefresh();
      if (kind === 'refresh') throw error;
      return undefined;
    }
  }

  #withBrowser(): Promise<Grant> {
    const { attempt, network, discovery: authority } = this;
    const { resource } = authority;
    const scope = this.#scope();
    return withCallback(attempt, async (callback) => {
      const client = await identifyClient(attempt, network, authority, callback.url, scope);
      const parameters = await obtainCode(attempt, network, callback, { authority, client, scope, resource });
      return this.#redeem('Exchange the code', client, parameters, scope);
    });
  }

  async run(): Promise<Grant> {
    const { attempt, network, discovery } = this;
    const { settings, store } = attempt.host;
    const inTurn = refreshes.get(store.serverKey) ?? oneAtATime();
    refreshes.set(store.serverKey, inTurn);
    const renewed = await inTurn(() => this.#reuseOrRefresh());
    if (renewed) return renewed;
    const scope = this.#scope();
    const redeem = (grant: Record<string, string>, idToken?: string) => {
      const parameters = new URLSearchParams({ ...grant, ...(scope && { scope }) });
      return this.#redeem('Get an access token', presetClient(settings), parameters, scope, { idToken });
    };
    if (settings.method === 'client-credentials') return redeem({ grant_type: 'client_credentials' });
    if (settings.method === 'jwt-bearer')
      return redeem({ grant_type: JWT_BEARER, assertion: (await suppliedToken(attempt)) ?? '' });
    if (settings.method !== 'enterprise') return this.#withBrowser();
    const { assertion, idToken } = await identityAssertion(attempt, network, discovery, scope, this.#held?.idToken);
    return redeem({ grant_type: JWT_BEARER, assertion }, idToken);
  }
}

/** Resolves with nothing if the server turns out not to use OAuth. */
export async function obtainGrant(attempt: Attempt, need: TokenNeed): Promise<Grant | undefined> {
  const { settings, store } = attempt.host;
  const missing = missingSetting(settings);
  if (missing) throw attempt.fail('Check the settings', { message: `This way of signing in needs ${missing}.` });
  const network = new AuthNetwork(attempt, need.challenge.fromPublic, [...(need.old?.allowed ?? [])]);
  const discovery = await discover(attempt, network, need.challenge);
  const { issuer } = discovery.metadata;
  const configured = !!settings.clientId || (settings.method ?? 'oauth') !== 'oauth';
  const bound = (await store.binding())?.issuer;
  if (configured && bound && bound !== issuer) {
    throw attempt.fail('Check the issuer', {
      message: `These credentials were used with ${bound}, and the server now names ${issuer}. They were not sent.`,
      hint: 'If they are good there too, set that issuer in the sign-in settings, or sign out first.',
    });
  }
  const guessing = !discovery.published && !configured && !settings.tokenEndpoint && !need.old;
  try {
    return await new Flow(attempt, network, discovery, need).run();
  } catch (error) {
    const registered = attempt.steps.slice(2).some(({ state }) => state === 'done');
    if (guessing && !registered && !attempt.signal.aborted) return undefined;
    throw error;
  }
}

/** Resolves with whether the issuer offers that. It asks the issuer alone, since the MCP server may be gone. */
export function revokeGrant(attempt: Attempt, grant: Grant, settings: AuthSettings): Promise<boolean> {
  const network = new AuthNetwork(attempt, grant.challenge.fromPublic, grant.allowed);
  const revoke = async () => {
    // The SDK leaves the revocation endpoint out of OpenID metadata, so it is read from the document itself.
    let document: unknown;
    const fetchFn: typeof network.fetch = async (...request) => {
      const response = await network.fetch(...request);
      document = tryParse(await response.clone().text());
      return response;
    };
    const metadata = await discoverAuthorizationServerMetadata(grant.issuer, { fetchFn });
    const url = asString(dig(document, 'revocation_endpoint'));
    if (!metadata || !url) return false;
    const endpoint = new TokenEndpoint(network, metadata, clientOf(grant, settings), settings);
    if (grant.refreshToken) await endpoint.revoke(url, grant.refreshToken, 'refresh_token');
    await endpoint.revoke(url, grant.accessToken, 'access_token');
    return true;
  };
  return attempt.step('Revoke the tokens', revoke, (revoked) =>
    revoked ? 'They are revoked.' : 'Their issuer offers no revocation, so they stay valid until they expire.',
  );
}
