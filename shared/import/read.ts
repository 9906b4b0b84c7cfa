import { errorMessage, formatBytes, plural } from '../format';
import { asString } from '../json/value';
import { limits } from '../limits';
import type { Variable } from '../servers/config';
import { suggestName } from '../servers/describe';
import { readToken, variablesIn } from '../servers/variables';
import { readDocument, type Table, type Value } from './document';
import { isEntry, readEntry } from './entry';
import { groupAt, type Group } from './host';
import { HOSTS } from './hosts';
import { UNBRACED, type Imported, type ImportedServer } from './imported';

export class NoServersError extends Error {
  constructor() {
    super('That configuration names no server. Each one needs a "command" or a "url".');
  }
}

function groupsIn(root: Table): Group[] {
  const groups = [...groupAt(root, ['mcpServers']), ...HOSTS.flatMap((host) => host.groups?.(root) ?? [])];
  // A server may itself be called "servers".
  const known = groups.filter(({ entries }) => !isEntry(entries));
  if (known.length > 0) {
    const position = new Map([...root.values()].map((value, index) => [value, index]));
    const projectsAt = [...root.keys()].indexOf('projects');
    const at = ({ entries }: Group) => position.get(entries) ?? projectsAt;
    return known.sort((a, b) => at(a) - at(b));
  }
  if (isEntry(root)) return [{ entries: new Map([[asString(root.get('name')) ?? '', root]]) }];
  return [...root.values()].some(isEntry) ? [{ entries: root }] : [];
}

function variablesOf(server: ReturnType<typeof readEntry>, { inputs }: Group, unbraced: boolean): Variable[] {
  const { command, args, env, cwd, url, headers, envFile } = server;
  const texts = [command, ...args, ...Object.values(env), cwd, url, ...Object.values(headers), envFile];
  const words = unbraced ? Object.values(env).flatMap((value) => value.match(UNBRACED) ?? []) : [];
  const found = [
    ...texts.flatMap((text) => variablesIn(text ?? '')),
    ...words.map((token) => ({ ...readToken(`\${env:${token.slice(1)}}`), token })),
  ];
  const described = found.map((variable) =>
    variable.kind === 'input' ? { ...variable, ...inputs?.get(variable.name) } : variable,
  );
  return [...new Map(described.map((variable) => [variable.token, variable])).values()];
}

function serverOf(name: string, entry: Value, group: Group, unbraced: boolean): ImportedServer {
  if (!(entry instanceof Map)) throw new Error('It is not an object with a "command" or a "url".');
  const server = readEntry(group.normalize?.(entry) ?? entry);
  const { command, args, url } = server;
  return {
    name: name || suggestName(command ? { kind: 'stdio', command, args } : { kind: 'url', url: url ?? '' }),
    ...server,
    variables: variablesOf(server, group, unbraced),
    ...(group.project !== undefined && { project: group.project }),
  };
}

/** Reads any host's configuration, or a fragment of one. `path` is a hint. Throws a message for a person. */
export function readConfig(text: string, path = ''): Imported {
  if (text.length > limits.configBytes) {
    throw new Error(`That is larger than ${formatBytes(limits.configBytes)}, the limit for a configuration.`);
  }
  const root = readDocument(text);
  if (!(root instanceof Map)) throw new NoServersError();
  const unbraced = HOSTS.some((host) => host.fillsUnbraced?.(root, path));
  const imported: Imported = { servers: [], skipped: [] };
  const groups = groupsIn(root);
  if (groups.reduce((count, { entries }) => count + entries.size, 0) > limits.configServers) {
    throw new Error(`That names more than ${plural(limits.configServers, 'server')}, the limit for one import.`);
  }
  for (const group of groups) {
    for (const [name, entry] of group.entries) {
      try {
        imported.servers.push(serverOf(name, entry, group, unbraced));
      } catch (error) {
        imported.skipped.push({ name, reason: errorMessage(error) });
      }
    }
  }
  if (imported.servers.length + imported.skipped.length === 0) throw new NoServersError();
  return imported;
}
