import { asString } from '../../json/value';
import { envToken } from '../../servers/variables';
import { tableAt, type Table, type Value } from '../document';
import { groupAt, type ConfigHost } from '../host';

/** Codex has no placeholders. It has fields that name an environment variable. */
function normalize(entry: Table): Table {
  const env = new Map(tableAt(entry, 'env'));
  const passed = entry.get('env_vars');
  for (const item of Array.isArray(passed) ? passed : []) {
    const name = asString(item instanceof Map ? item.get('name') : item);
    if (name && !env.has(name)) env.set(name, envToken(name));
  }
  const headers = new Map(tableAt(entry, 'http_headers'));
  for (const [header, name] of tableAt(entry, 'env_http_headers') ?? []) {
    if (typeof name === 'string') headers.set(header, envToken(name));
  }
  const tokenName = asString(entry.get('bearer_token_env_var'));
  const token = tokenName ? envToken(tokenName) : asString(entry.get('bearer_token'));
  if (token) headers.set('Authorization', `Bearer ${token}`);
  const type = entry.has('url') ? 'http' : 'stdio';
  return new Map<string, Value>([...entry, ['type', type], ['env', env], ['headers', headers]]);
}

export const codex: ConfigHost = {
  name: 'Codex',
  userFiles: ({ home, env }) => [`${env.CODEX_HOME || `${home}/.codex`}/config.toml`],
  projectFile: '.codex/config.toml',
  groups: (root) => groupAt(root, ['mcp_servers'], { normalize }),
};
