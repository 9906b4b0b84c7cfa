import * as z from 'zod/mini';
import { LOG_LEVELS } from '../wire/revisions';
import { AUTH_METHODS } from './auth-methods';
import { DEMO_FAULTS } from './faults';

/** An environment variable or a header. A secret-looking name is secret without the mark. */
const setting = z.object({ name: z.string(), value: z.string(), secret: z.optional(z.boolean()) });
const settings = z._default(z.array(setting), []);
const positive = (fallback: number) => z._default(z.number().check(z.positive()), fallback);
const nonNegative = (fallback: number) => z._default(z.number().check(z.nonnegative()), fallback);

const network = z.object({
  /** PEM files. The authority is trusted besides the usual ones, and the key may be in the certificate's file. */
  caFile: z.optional(z.string()),
  certFile: z.optional(z.string()),
  keyFile: z.optional(z.string()),
  passphrase: z.optional(z.string()),
  /** Does not verify the certificate of the server's host. */
  insecure: z.optional(z.boolean()),
  /** A URL, or `none`. Without it, the environment decides. */
  proxy: z.optional(z.string()),
});

const text = z.optional(z.string());

/** An empty text counts as unset. */
const auth = z.object({
  /** Without it, `oauth`: a 401 starts a sign-in in the browser. */
  method: z.optional(z.enum(AUTH_METHODS)),
  /** For `bearer`. */
  token: text,
  /** A client that is registered already. Without it, `oauth` uses `clientMetadataUrl` or registers one. */
  clientId: text,
  clientSecret: text,
  /** A PKCS #8 key in PEM for `private_key_jwt`, or the path of a file that holds one. */
  privateKey: text,
  /** Without it, the key's type decides. */
  signingAlgorithm: text,
  /** The https URL of a client ID metadata document. */
  clientMetadataUrl: text,
  /** The port of `http://127.0.0.1:PORT/callback`. Without it, a free one. */
  callbackPort: z.optional(z.number()),
  /** Binds tokens to a key. Without it, only if the server requires that. */
  dpop: z.optional(z.boolean()),
  /** These take the place of what the server and discovery say. */
  scope: text,
  resource: text,
  issuer: text,
  authorizationEndpoint: text,
  tokenEndpoint: text,
  registrationEndpoint: text,
  /** For `enterprise`: the identity provider, and Wirelens's client there. */
  idpIssuer: text,
  idpTokenEndpoint: text,
  idpClientId: text,
  idpClientSecret: text,
  /**
   * The ID token for `enterprise`, or the workload's JWT for `jwt-bearer`: pasted, or printed by a command that runs
   * without a shell. With neither, `enterprise` signs in at the identity provider.
   */
  idToken: text,
  idTokenCommand: text,
});

const target = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('stdio'),
    command: z.string(),
    args: z._default(z.array(z.string()), []),
    /** Positions in `args` that the person marked secret. */
    secretArgs: z._default(z.array(z.number()), []),
    /** Positions in `args` whose `~` was quoted, and so does not stand for the home folder. */
    quotedArgs: z.optional(z.array(z.number())),
    cwd: z.optional(z.string()),
    env: settings,
    envFile: z.optional(z.string()),
    inheritEnv: z._default(z.boolean(), false),
  }),
  z.object({
    kind: z.literal('url'),
    url: z.string(),
    transport: z._default(z.enum(['auto', 'http', 'sse']), 'auto'),
    headers: settings,
    network: z.prefault(network, {}),
    auth: z.optional(auth),
  }),
  z.object({ kind: z.literal('module'), file: z.string(), env: settings }),
  z.object({ kind: z.literal('demo'), fault: z.optional(z.enum(DEMO_FAULTS)) }),
]);

export const DEFAULT_TIMEOUT_MS = 60_000;

export const CLIENT_CAPABILITIES = ['elicitation-form', 'elicitation-url', 'sampling', 'roots', 'tasks'] as const;

const options = z.object({
  /** `auto`, or the revision to insist on. */
  protocol: z._default(z.string(), 'auto'),
  /** How long a request may go without an answer or progress. */
  timeoutMs: positive(DEFAULT_TIMEOUT_MS),
  /** How long a request may take, however much progress it reports. */
  maxTimeoutMs: positive(600_000),
  /** The wait after closing stdin, and again after SIGTERM. */
  shutdownWaitMs: nonNegative(2000),
  reconnectAttempts: nonNegative(3),
  reconnectIntervalMs: nonNegative(1000),
  clientName: z._default(z.string(), 'wirelens'),
  capabilities: z._default(z.array(z.enum(CLIENT_CAPABILITIES)), [...CLIENT_CAPABILITIES]),
  roots: z._default(z.array(z.object({ uri: z.string(), name: z.optional(z.string()) })), []),
  logLevel: z.optional(z.enum(LOG_LEVELS)),
  /** Restarts a command or module when its source files change. */
  watch: z._default(z.boolean(), false),
  /** Files and folders to watch, in place of those that the command names. */
  watchPaths: z._default(z.array(z.string()), []),
  /** Repeats the last call after a restart by `watch`. */
  repeatLastCall: z._default(z.boolean(), false),
  /** The ids of the rules whose findings are not shown for this server. */
  mutedRules: z._default(z.array(z.string()), []),
});

/** A placeholder in the target, which is filled in at connection time. `token` is the exact text to replace. */
const variable = z.object({
  token: z.string(),
  name: z.string(),
  kind: z.enum(['env', 'input', 'workspace', 'home']),
  ask: z.enum(['always', 'ifUnset', 'never']),
  default: z.optional(z.string()),
  description: z.optional(z.string()),
  secret: z.optional(z.boolean()),
});

export const serverConfigSchema = z.object({
  id: z.string(),
  name: z.string(),
  target,
  options: z.prefault(options, {}),
  /** What a configuration file said of its variables. Those written `${…}` work without being listed. */
  variables: z._default(z.array(variable), []),
  workspaceFolder: z.optional(z.string()),
  /** It came from a file, so the person reviews it before it first connects. */
  fromFile: z.optional(z.boolean()),
  /** A recording may give a server any id, so this one is not the saved server that has its id. */
  fromRecording: z.optional(z.boolean()),
});

export type Setting = z.output<typeof setting>;
export type NetworkSettings = z.output<typeof network>;
export type AuthSettings = z.output<typeof auth>;
export type Variable = z.output<typeof variable>;
export type Target = z.output<typeof target>;
export type TargetOf<Kind extends Target['kind']> = Extract<Target, { kind: Kind }>;
export type ServerOptions = z.output<typeof options>;
export type ClientCapability = (typeof CLIENT_CAPABILITIES)[number];
export type ServerConfig = z.output<typeof serverConfigSchema>;
export type TargetInput = z.input<typeof target>;
export type OptionsInput = z.input<typeof options>;

/** Its headers, or its variables. */
export const settingsOf = (target: Target): Setting[] =>
  target.kind === 'url' ? target.headers : 'env' in target ? target.env : [];
