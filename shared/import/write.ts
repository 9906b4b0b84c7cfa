// Saved servers as a host's configuration. A secret becomes a variable, so the text is safe to share.
import { hasMask, maskOf, replaceMasks } from '../secrets/masks';
import { bearerValue } from '../servers/auth-methods';
import type { ServerConfig, Setting, Target, TargetOf, Variable } from '../servers/config';
import { freeName } from '../servers/describe';
import { isOwnText, mapTexts, replaceTokens, variablesIn } from '../servers/variables';
import type { Dialect } from './host';
import { HOSTS } from './hosts';
import type { Skipped } from './imported';

export const EXPORT_HOSTS = HOSTS.filter(({ dialect }) => dialect).map(({ name }) => name);

export interface WrittenConfig {
  text: string;
  skipped: Skipped[];
  /** The servers that were written without some of their settings. */
  incomplete: { name: string; lacks: string[] }[];
}

const envName = (...words: string[]): string =>
  words
    .join('_')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toUpperCase()
    .replace(/\W+/g, '_')
    .replace(/^\d/, '_$&');

const table = (settings: Setting[]) =>
  settings.length > 0 ? Object.fromEntries(settings.map(({ name, value }) => [name, value])) : undefined;

/** The person's own header wins over any sign-in, as it does in a connection. */
const hasOwnAuthorization = ({ headers }: TargetOf<'url'>): boolean =>
  headers.some(({ name }) => name.toLowerCase() === 'authorization');

/** The part of a target that a host's file has a place for, with a bearer sign-in as a header. */
function carried(target: Target): Target {
  if (target.kind !== 'url') return target;
  const { auth, ...rest } = target;
  if (auth?.method !== 'bearer' || hasOwnAuthorization(target)) return { ...rest, network: {} };
  const value = bearerValue(auth.token?.trim() || maskOf('token'));
  return { ...rest, network: {}, headers: [...target.headers, { name: 'Authorization', value }] };
}

function signInLacks(target: TargetOf<'url'>): string[] {
  const { method = 'oauth', token: _token, ...settings } = target.auth ?? {};
  if (method === 'bearer' || method === 'none' || hasOwnAuthorization(target)) return [];
  if (method !== 'oauth') return [`the ${method} sign-in`];
  // A host signs in with OAuth by itself, but not as this client or with these choices.
  const names = Object.entries(settings).flatMap(([name, value]) => (value ? name : []));
  return names.length > 0 ? [`the OAuth settings (${names.join(', ')})`] : [];
}

function networkLacks({ network }: TargetOf<'url'>): string[] {
  return [
    network.caFile && 'the extra certificate authority',
    (network.certFile || network.keyFile) && 'the client certificate',
    network.insecure && 'the choice not to verify TLS',
    network.proxy && 'the proxy setting',
  ].flatMap((words) => words || []);
}

const keepsDefault = (variable: Variable, dialect: Dialect): boolean =>
  variable.default !== undefined && !hasMask(variable.default) && dialect.hasDefaults === true;

function lacksOf({ target, variables }: ServerConfig, dialect: Dialect): string[] {
  const defaults = new Set<string>();
  mapTexts(carried(target), (text, place) => {
    for (const variable of variablesIn(text)) {
      if (variable.default && !keepsDefault(variable, dialect) && !isOwnText(variable, place, variables))
        defaults.add(`the default of ${variable.name}`);
    }
    return text;
  });
  return [...(target.kind === 'url' ? [...signInLacks(target), ...networkLacks(target)] : []), ...defaults];
}

function entryOf(config: ServerConfig, dialect: Dialect, inputs: Map<string, object>): object | undefined {
  const token = (name: string, fallback = '') => `\${${dialect.envPrefix}${name}${fallback}}`;
  const rewrite = (variable: Variable): string => {
    const { kind, name } = variable;
    if (kind === 'env') return token(name, keepsDefault(variable, dialect) ? `:-${variable.default}` : '');
    if (kind === 'input') {
      if (!dialect.hasInputs) return token(envName(name));
      const { description = name, secret } = config.variables.find((other) => other.token === variable.token) ?? {};
      inputs.set(name, { type: 'promptString', id: name, description, password: secret });
      return variable.token;
    }
    if (dialect.hasFolders) return variable.token;
    if (kind === 'home') return name === 'userHome' ? token('HOME') : '/';
    return (name === 'workspaceFolder' && config.workspaceFolder) || token(envName(name));
  };
  const ownNames = new Set('env' in config.target ? config.target.env.map(({ name }) => name) : []);
  const target = mapTexts(carried(config.target), (text, place) =>
    replaceMasks(
      replaceTokens(text, (variable) =>
        isOwnText(variable, place, config.variables) ? variable.token : rewrite(variable),
      ),
      (name) => token(ownNames.has(name) ? name : envName(config.name, name)),
    ),
  );
  if (target.kind === 'url') {
    return {
      ...dialect.address(target.url, target.transport === 'sse' ? 'sse' : 'http'),
      headers: table(target.headers),
    };
  }
  if (target.kind !== 'stdio') return undefined;
  const { command, args, env, cwd, envFile } = target;
  return { command, args, env: table(env), cwd, envFile };
}

/** `servers` have their secrets masked. */
export function writeConfig(servers: ServerConfig[], hostName: string): WrittenConfig {
  const dialect = HOSTS.find(({ name }) => name === hostName)?.dialect;
  if (!dialect) throw new Error(`Servers can be exported for ${EXPORT_HOSTS.join(', ')}.`);
  const entries = new Map<string, object>();
  const inputs = new Map<string, object>();
  const skipped: Skipped[] = [];
  const incomplete: WrittenConfig['incomplete'] = [];
  for (const config of servers) {
    const entry = entryOf(config, dialect, inputs);
    if (entry) entries.set(freeName(config.name, entries), entry);
    else skipped.push({ name: config.name, reason: 'It runs inside Wirelens, so no other host can start it.' });
    const lacks = entry ? lacksOf(config, dialect) : [];
    if (lacks.length > 0) incomplete.push({ name: config.name, lacks });
  }
  const root = { ...(inputs.size > 0 && { inputs: [...inputs.values()] }), [dialect.key]: Object.fromEntries(entries) };
  return { text: `${JSON.stringify(root, null, 2)}\n`, skipped, incomplete };
}
