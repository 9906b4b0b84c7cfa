import { plural } from '../format';

export interface AuthStep {
  /** Such as "Find the authorization server". */
  title: string;
  state: 'running' | 'done' | 'failed';
  /** What it found, or why it failed. */
  reason?: string;
  /** What to try, if it failed. */
  hint?: string;
  /** Its rows in the log. */
  rows: number[];
}

/** What a sign-in needs of the person. Request timeouts are held meanwhile. */
export type AuthPrompt =
  /** `url` is https, or http on loopback. The engine does not open it, and goes on when the browser comes back. */
  | { kind: 'browser'; url: string }
  /** A public server's metadata points to `url`, whose `host` is private. Answer with `answerAuthConsent`. */
  | { kind: 'consent'; host: string; url: string };

/** The access token in use, without the token itself. */
export interface AuthGrant {
  issuer: string;
  resource: string;
  clientId: string;
  tokenType: 'Bearer' | 'DPoP';
  scopes: string[];
  /** Milliseconds since 1970. */
  expiresAt?: number;
  /** Whether `refreshAuth` can get another without the person. */
  refreshable: boolean;
  /** If the token is a JWT, its payload as JSON text. The signature is not checked. */
  claims?: string;
}

export interface AuthState {
  /** Those of the latest sign-in, refresh or sign-out, in order. */
  steps: AuthStep[];
  prompt?: AuthPrompt;
  grant?: AuthGrant;
}

/** The counts are of sign-ins, each with its access and refresh token. */
export interface SignOutResult {
  forgotten: number;
  revoked: number;
  /** Why revoking failed. */
  problem?: string;
}

export function describeSignOut({ forgotten, revoked, problem }: SignOutResult): string {
  if (forgotten === 0) return 'No token is stored for this server.';
  const forgot = `Forgot ${plural(forgotten, 'token')}`;
  if (problem) return `${forgot}, but revoking failed. ${problem}`;
  if (revoked === forgotten) return `${forgot}, which ${forgotten === 1 ? 'is' : 'are'} also revoked.`;
  return `${forgot}. Where the issuer offers no revocation, a token stays valid until it expires.`;
}

/** The state is `ServerState.auth`. `connect` and calls do not resolve while a prompt waits. */
export interface AuthApi {
  answerAuthConsent(serverId: string, allow: boolean): void;
  /** Gives up the sign-in that is under way. The request that started it fails. */
  cancelAuth(serverId: string): void;
  /** Gets a new access token now. Throws if that fails. */
  refreshAuth(serverId: string): Promise<void>;
  /** Forgets and revokes every token of the server's URL, and disconnects whatever used one. It needs no connection. */
  signOut(serverId: string): Promise<SignOutResult>;
}
