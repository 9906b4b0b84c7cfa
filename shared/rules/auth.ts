import { asStrings, dig } from '../json/value';
import { headerValues, type Header } from '../wire/http-head';
import type { PassiveRule, SeenHttp } from './seen';

const WELL_KNOWN = '/.well-known/oauth-protected-resource';
const PARAMETER = /(?<![\w-])([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g;

/** A parameter of the `WWW-Authenticate` challenges. */
export function challengeParameter(headers: readonly Header[], name: string): string | undefined {
  const challenges = headerValues(headers, 'www-authenticate').join();
  for (const [, key, quoted, bare] of challenges.matchAll(PARAMETER))
    if (key?.toLowerCase() === name) return quoted ?? bare;
  return undefined;
}

export const namesAuthorizationServer = ({ body }: SeenHttp): boolean =>
  asStrings(dig(body?.value, 'authorization_servers')).length > 0;

export const AUTH_RULES: PassiveRule[] = [
  {
    id: 'auth-metadata-undiscoverable',
    title: 'A protected server does not say where to sign in',
    level: 'must',
    from: '2025-06-18',
    why: 'Without resource metadata a client cannot find the authorization server, so nobody can sign in.',
    fix: `Serve JSON with authorization_servers at ${WELL_KNOWN}, and give its URL as resource_metadata in WWW-Authenticate. A server that uses API keys can ignore this.`,
    page: '2026-07-28/basic/authorization/authorization-server-discovery',
    end(http, whole) {
      const { role, url, status, auth, revision } = http;
      if (!whole || role !== 'auth' || !auth.challenged || auth.found) return undefined;
      const named = auth.metadataUrl !== undefined;
      if (named ? url !== auth.metadataUrl : !url.includes(WELL_KNOWN)) return undefined;
      if (namesAuthorizationServer(http))
        return (
          !named &&
          revision === '2025-06-18' &&
          'The 401 did not name this metadata in WWW-Authenticate, as 2025-06-18 requires.'
        );
      if (status === 200 && dig(http.body?.value, 'resource') !== undefined)
        return 'The resource metadata names no authorization server.';
      if (status !== 200 && status !== 404) return undefined;
      if (named) return `The URL that the 401 gave as resource_metadata holds no metadata (status ${status}).`;
      // The root is the last place to look, and a server with nothing there may not use OAuth at all.
      return (
        url.endsWith(WELL_KNOWN) && {
          level: 'note',
          message: 'Neither the 401 nor the well-known path leads to resource metadata.',
        }
      );
    },
  },
  {
    id: 'auth-challenge-lacks-scope',
    title: 'A challenge names no scope',
    level: 'should',
    from: '2025-11-25',
    why: 'The client has to guess, and asks for every scope that the server lists.',
    fix: 'Add scope="…" to WWW-Authenticate, with all that the request needs.',
    page: '2026-07-28/basic/authorization',
    once: true,
    head({ role, status, headers }) {
      if (role === 'auth' || (status !== 401 && status !== 403)) return undefined;
      const oauth =
        status === 401
          ? challengeParameter(headers, 'resource_metadata')
          : challengeParameter(headers, 'error') === 'insufficient_scope';
      return (
        !!oauth && !challengeParameter(headers, 'scope') && `The challenge of this ${status} has no scope parameter.`
      );
    },
  },
  {
    id: 'auth-pkce-not-advertised',
    title: 'The authorization server does not advertise PKCE',
    level: 'must',
    from: '2025-11-25',
    why: 'Clients are required to stop before the code flow when they cannot confirm PKCE.',
    fix: 'Add "code_challenge_methods_supported":["S256"] to the metadata of the authorization server.',
    page: '2026-07-28/basic/authorization/security-considerations',
    end({ role, status, body }) {
      const grants = dig(body?.value, 'grant_types_supported');
      const codeFlow =
        dig(body?.value, 'authorization_endpoint') && (!grants || asStrings(grants).includes('authorization_code'));
      const advertised = dig(body?.value, 'code_challenge_methods_supported') !== undefined;
      return (
        role === 'auth' &&
        status === 200 &&
        !!codeFlow &&
        !advertised &&
        'The metadata offers the code flow, but has no code_challenge_methods_supported.'
      );
    },
  },
];
