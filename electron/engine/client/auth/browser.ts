// The part of a code flow that happens in the person's browser.
import {
  prepareAuthorizationCodeRequest,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import { failed, failureOf, type FailureError } from '../../system/failure';
import type { Attempt } from './attempt';
import { Callback } from './callback';
import type { Authority } from './discovery';
import { withhold, type Client } from './grant';
import type { AuthNetwork } from './network';

const TITLE = 'Sign in with the browser';

/** Keeps the callback open for as long as `work` takes, and shows its outcome in the browser. */
export async function withCallback<Result>(
  attempt: Attempt,
  work: (callback: Callback) => Promise<Result>,
): Promise<Result> {
  const { attended, settings } = attempt.host;
  if (!attended) {
    throw attempt.fail(TITLE, {
      message: 'The server needs a person to sign in, and nobody is there to ask.',
      hint: 'Sign in once in the app or in a terminal, and the token is reused. In a script, use WIRELENS_TOKEN or --auth client-credentials. --sign-in print prints the URL and waits.',
    });
  }
  const callback = await Callback.open(settings.callbackPort).catch((error: FailureError) =>
    Promise.reject(attempt.fail(TITLE, error.failure)),
  );
  try {
    const result = await work(callback);
    await callback.close();
    return result;
  } catch (error) {
    await callback.close(failureOf(error));
    throw error;
  }
}

function codeIn(parameters: URLSearchParams, { metadata, published }: Authority): string {
  // An answer from the wrong issuer is not believed, and neither is its error.
  validateAuthorizationResponseIssuer({
    iss: parameters.get('iss') ?? undefined,
    expectedIssuer: published ? metadata.issuer : undefined,
    issParameterSupported: metadata.authorization_response_iss_parameter_supported === true,
  });
  const code = parameters.get('code');
  if (code && !parameters.has('error')) return code;
  const said = [parameters.get('error') ?? 'with no code', parameters.get('error_description')].filter(Boolean);
  throw failed(`The authorization server answered ${said.join(': ')}`);
}

interface CodeRequest {
  authority: Authority;
  client: Client;
  scope?: string;
  resource?: string;
  nonce?: string;
}

/** Resolves with the token request that redeems the code. */
export function obtainCode(
  attempt: Attempt,
  network: AuthNetwork,
  callback: Callback,
  { authority, client, scope, resource, nonce }: CodeRequest,
): Promise<URLSearchParams> {
  const { metadata, published } = authority;
  const { recorder, settings } = attempt.host;
  const work = async () => {
    if (published && !metadata.code_challenge_methods_supported && !settings.authorizationEndpoint) {
      throw failed(
        `${metadata.issuer} does not list code_challenge_methods_supported, so it may not enforce PKCE.`,
        'Add S256 to its metadata. To go on regardless, override the authorization endpoint.',
      );
    }
    const { authorizationUrl: url, codeVerifier } = await startAuthorization(metadata.issuer, {
      metadata,
      clientInformation: client,
      redirectUrl: callback.url,
      state: callback.state,
      scope,
      resource,
    });
    if (nonce) url.searchParams.set('nonce', nonce);
    withhold(recorder.vault, { code_verifier: codeVerifier });
    await network.vet(url);
    attempt.note(`Waiting for a sign-in at ${url.href}`);
    const answer = await attempt.ask({ kind: 'browser', url: url.href }, callback.wait());
    withhold(recorder.vault, { code: answer.get('code') ?? undefined });
    return prepareAuthorizationCodeRequest(codeIn(answer, authority), codeVerifier, callback.url);
  };
  return attempt.step(TITLE, work, () => 'The browser came back with a code.');
}
