import { parse } from 'jsonc-parser';
import { syntaxProblem } from '#shared/json/syntax';
import { asObject, asString, asStrings, dig } from '#shared/json/value';
import type { ServerConfig, Setting } from '#shared/servers/config';
import { newServer } from '#shared/servers/target';

const settingsIn = (value: unknown): Setting[] =>
  Object.entries(asObject(value)).map(([name, item]) => ({ name, value: asString(item) ?? JSON.stringify(item) }));

function serverIn(entry: unknown, name?: string): ServerConfig[] {
  const { command, args, cwd, env, url, type, headers } = asObject(entry);
  if (typeof command === 'string') {
    return [
      newServer({ kind: 'stdio', command, args: asStrings(args), cwd: asString(cwd), env: settingsIn(env) }, {}, name),
    ];
  }
  if (typeof url !== 'string') return [];
  return [
    newServer({ kind: 'url', url, transport: type === 'sse' ? 'sse' : 'auto', headers: settingsIn(headers) }, {}, name),
  ];
}

/** Reads one server's entry, or a map of them as hosts write it. Throws a message for a person. */
export function serversInConfig(text: string): ServerConfig[] {
  const problem = syntaxProblem(text, { lenient: true });
  if (problem) throw new Error(`That is not valid JSON: ${problem}.`);
  const root: unknown = parse(text);
  const named = Object.entries(asObject(dig(root, 'mcpServers') ?? dig(root, 'servers') ?? root));
  const lone = serverIn(root);
  const servers = lone.length > 0 ? lone : named.flatMap(([name, entry]) => serverIn(entry, name));
  if (servers.length === 0) throw new Error('That JSON names no server. Each one needs a "command" or a "url".');
  return servers;
}
