// How a command signs in. Secrets come from the environment, which other users' processes cannot read.
import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { AUTH_METHODS } from '#shared/servers/auth-methods';
import type { AuthSettings } from '#shared/servers/config';

const TEXT_OPTIONS = {
  clientId: ['--client-id <id>', 'a pre-registered client, with any secret in WIRELENS_CLIENT_SECRET'],
  privateKey: ['--private-key <file>', "the client's key for private_key_jwt (PEM), or use WIRELENS_PRIVATE_KEY"],
  signingAlgorithm: ['--signing-algorithm <name>', "such as PS256 (default: by the key's type)"],
  clientMetadataUrl: ['--client-metadata-url <url>', 'a client ID metadata document'],
  scope: ['--scope <scopes>', 'ask for exactly these scopes'],
  resource: ['--resource <uri>', 'override the resource'],
  issuer: ['--issuer <url>', 'override the authorization server'],
  authorizationEndpoint: ['--authorization-endpoint <url>', 'override that endpoint'],
  tokenEndpoint: ['--token-endpoint <url>', 'override that endpoint'],
  registrationEndpoint: ['--registration-endpoint <url>', 'override that endpoint'],
  idpIssuer: ['--idp-issuer <url>', 'the identity provider, for enterprise'],
  idpTokenEndpoint: ['--idp-token-endpoint <url>', 'override its token endpoint'],
  idpClientId: ['--idp-client-id <id>', 'the client there, with any secret in WIRELENS_IDP_CLIENT_SECRET'],
  idTokenCommand: ['--id-token-command <command>', 'prints the ID token or workload JWT, or use WIRELENS_ID_TOKEN'],
} as const;

export interface AuthOptions extends Pick<AuthSettings, keyof typeof TEXT_OPTIONS | 'callbackPort' | 'dpop'> {
  auth?: AuthSettings['method'];
  signIn?: 'open' | 'print' | 'never';
}

export function withAuthOptions(command: Command, port: (text: string) => number): Command {
  const way = new Option('--auth <way>', 'bearer takes WIRELENS_TOKEN (default: bearer if that is set, else oauth)');
  const how = new Option(
    '--sign-in <how>',
    'what to do with the authorization URL (default: open in a terminal, else never)',
  );
  command
    .optionsGroup('Signing in to a URL:')
    .addOption(way.choices(AUTH_METHODS))
    .addOption(how.choices(['open', 'print', 'never']))
    .option('--callback-port <port>', 'the port of http://127.0.0.1:PORT/callback', port)
    .option('--dpop', 'bind tokens to a key, even if the server does not require it');
  for (const [flags, description] of Object.values(TEXT_OPTIONS)) command.option(flags, description);
  return command;
}

const defined = (settings: AuthSettings): AuthSettings =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined && value !== ''));

export function typedAuth(options: AuthOptions): AuthSettings {
  const { auth: method, callbackPort, dpop, privateKey } = options;
  const texts = Object.fromEntries(Object.entries(options).filter(([name]) => name in TEXT_OPTIONS)) as AuthSettings;
  return defined({ ...texts, method, callbackPort, dpop, privateKey: privateKey && resolve(privateKey) });
}

/** A variable fills only a gap that the chosen way has, so one left over from another job goes nowhere. */
export function authFrom(
  saved: AuthSettings | undefined,
  options: AuthOptions & { server?: string },
): AuthSettings | undefined {
  const { env } = process;
  const auth = { ...defined(saved ?? {}), ...typedAuth(options) };
  if (env.WIRELENS_TOKEN && options.server === undefined && Object.keys(auth).length === 0) auth.method = 'bearer';
  const { method } = auth;
  const fromEnvironment = defined({
    token: method === 'bearer' ? env.WIRELENS_TOKEN : undefined,
    clientSecret: auth.clientId && env.WIRELENS_CLIENT_SECRET,
    privateKey: auth.clientId && env.WIRELENS_PRIVATE_KEY,
    idpClientSecret: auth.idpClientId && env.WIRELENS_IDP_CLIENT_SECRET,
    idToken: method === 'enterprise' || method === 'jwt-bearer' ? env.WIRELENS_ID_TOKEN : undefined,
  });
  if (method === 'bearer' && !auth.token && !fromEnvironment.token)
    throw new Error('Put the bearer token in the environment variable WIRELENS_TOKEN.');
  return Object.keys(auth).length === 0 ? saved : { ...fromEnvironment, ...auth };
}
