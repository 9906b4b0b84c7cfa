// The JWTs that stand in for a sign-in at the authorization server: a workload's own, or an identity provider's ID-JAG.
import { randomUUID } from 'node:crypto';
import { requestJwtAuthorizationGrant } from '@modelcontextprotocol/client';
import { failed } from '../../system/failure';
import type { Attempt } from './attempt';
import { obtainCode, withCallback } from './browser';
import { findAuthority, type Authority, type Discovery } from './discovery';
import { claim, expiryOf, hasPassed, withhold } from './grant';
import type { AuthNetwork } from './network';
import { runTokenCommand } from './token-command';
import { TokenEndpoint } from './token-endpoint';

/** The token that was pasted, or that the command prints. */
export async function suppliedToken(attempt: Attempt): Promise<string | undefined> {
  const { settings, timeoutMs, recorder } = attempt.host;
  const { idToken, idTokenCommand } = settings;
  const token = idTokenCommand
    ? await attempt.step(
        'Run the token command',
        () => runTokenCommand(idTokenCommand, timeoutMs, attempt.signal),
        () => 'It printed a token.',
      )
    : idToken?.trim();
  withhold(recorder.vault, { id_token: token });
  return token || undefined;
}

function signInAtProvider(attempt: Attempt, network: AuthNetwork, authority: Authority): Promise<string> {
  const { settings, recorder } = attempt.host;
  const client = { client_id: settings.idpClientId ?? '', client_secret: settings.idpClientSecret || undefined };
  const nonce = randomUUID();
  return withCallback(attempt, async (callback) => {
    const parameters = await obtainCode(attempt, network, callback, { authority, client, scope: 'openid', nonce });
    const redeem = async () => {
      const { id_token: token } = await new TokenEndpoint(network, authority.metadata, client).request(parameters);
      if (!token) throw failed('The identity provider sent no ID token.');
      withhold(recorder.vault, { id_token: token });
      const wrong = Object.entries({ iss: authority.metadata.issuer, aud: client.client_id, nonce }).find(
        ([name, value]) => ![claim(token, name)].flat().includes(value),
      );
      if (wrong) throw failed(`The ID token is not for this sign-in: its "${wrong[0]}" differs.`);
      return token;
    };
    return attempt.step('Get an ID token', redeem, () => 'It belongs to this sign-in.');
  });
}

/** `idToken` is one from a sign-in, to be kept for the next time. */
export async function identityAssertion(
  attempt: Attempt,
  network: AuthNetwork,
  discovery: Discovery,
  scope: string | undefined,
  kept: string | undefined,
): Promise<{ assertion: string; idToken?: string }> {
  const { idpIssuer, idpTokenEndpoint, idpClientId = '', idpClientSecret } = attempt.host.settings;
  const find = () => {
    const issuer = () => idpIssuer || new URL(idpTokenEndpoint ?? '').origin;
    const work = () => findAuthority(network, issuer(), { token_endpoint: idpTokenEndpoint }, true);
    return attempt.step('Find the identity provider', work, ({ metadata }) => `The issuer is ${metadata.issuer}.`);
  };
  const exchange = async (idToken: string, tokenEndpoint: string) => {
    const request = {
      tokenEndpoint,
      idToken,
      scope,
      audience: discovery.metadata.issuer,
      resource: discovery.resource,
      clientId: idpClientId,
      clientSecret: idpClientSecret,
      fetchFn: network.fetch,
    };
    const { jwtAuthGrant } = await attempt.step(
      'Exchange the ID token',
      () => requestJwtAuthorizationGrant(request),
      () => 'The identity provider issued an assertion grant.',
    );
    withhold(attempt.host.recorder.vault, { assertion: jwtAuthGrant });
    return jwtAuthGrant;
  };
  const supplied = await suppliedToken(attempt);
  if (supplied)
    return { assertion: await exchange(supplied, idpTokenEndpoint || (await find()).metadata.token_endpoint) };
  const provider = await find();
  const using = async (idToken: string) => ({
    idToken,
    assertion: await exchange(idToken, provider.metadata.token_endpoint),
  });
  const withKept = kept && !hasPassed(expiryOf(kept)) ? await using(kept).catch(() => undefined) : undefined;
  return withKept ?? using(await signInAtProvider(attempt, network, provider));
}
