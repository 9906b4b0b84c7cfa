// Saved servers as a host's configuration. A secret becomes a variable, so the text is safe to share.
import { hasMask, replaceMasks } from '../secrets/masks';
import type { ServerConfig, Setting, Variable } from '../servers/config';
import { freeName } from '../servers/describe';
import { isOwnText, mapTexts, replaceTokens } from '../servers/variables';
import type { Dialect } from './host';
import { HOSTS } from './hosts';
import type { Skipped } from './imported';

export const EXPORT_HOSTS = HOSTS.filter(({ dialect }) => dialect).map(({ name }) => name);

const envName = (...words: string[]): string =>
  words
    .join('_')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toUpperCase()
    .replace(/\W+/g, '_')
    .replace(/^\d/, '_$&');

const table = (settings: Setting[]) =>
  settings.length > 0 ? Object.fromEntries(settings.map(({ name, value }) => [name, value])) : undefined;

function entryOf(config: ServerConfig, dialect: Dialect, inputs: Map<string, object>): object | undefined {
  const token = (name: string, fallback = '') => `\${${dialect.envPrefix}${name}${fallback}}`;
  const rewrite = (variable: Variable): string => {
    const { kind, name } = variable;
    if (kind === 'env') {
      const fallback = variable.default !== undefined && !hasMask(variable.default) && dialect.hasDefaults;
      return token(name, fallback ? `:-${variable.default}` : '');
    }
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
  const target = mapTexts(config.target, (text, place) =>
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
export function writeConfig(servers: ServerConfig[], hostName: string): { text: string; skipped: Skipped[] } {
  const dialect = HOSTS.find(({ name }) => name === hostName)?.dialect;
  if (!dialect) throw new Error(`Servers can be exported for ${EXPORT_HOSTS.join(', ')}.`);
  const entries = new Map<string, object>();
  const inputs = new Map<string, object>();
  const skipped: Skipped[] = [];
  for (const config of servers) {
    const entry = entryOf(config, dialect, inputs);
    if (entry) entries.set(freeName(config.name, entries), entry);
    else skipped.push({ name: config.name, reason: 'It runs inside Wirelens, so no other host can start it.' });
  }
  const root = { ...(inputs.size > 0 && { inputs: [...inputs.values()] }), [dialect.key]: Object.fromEntries(entries) };
  return { text: `${JSON.stringify(root, null, 2)}\n`, skipped };
}
