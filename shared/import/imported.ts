import { serverConfigSchema, type ServerConfig, type TargetInput, type Variable } from '../servers/config';
import { newServer } from '../servers/target';
import { envToken, withArgumentVariables } from '../servers/variables';

/** One entry of a host's configuration, with its variables as they are written. `wirelens import --json` prints these. */
export interface ImportedServer {
  name: string;
  transport: 'stdio' | 'http' | 'sse' | 'auto';
  command: string | null;
  args: string[];
  env: Record<string, string>;
  cwd: string | null;
  url: string | null;
  headers: Record<string, string>;
  enabled: boolean;
  variables: Variable[];
  project?: string;
  envFile?: string;
}

export interface Skipped {
  name: string;
  reason: string;
}

export interface Imported {
  servers: ImportedServer[];
  skipped: Skipped[];
}

/** `$NAME`, which some hosts take for a variable in env values. */
export const UNBRACED = /\$[A-Za-z_]\w*/g;

const settingsOf = (values: Record<string, string>, rewrite = (value: string) => value) =>
  Object.entries(values).map(([name, value]) => ({ name, value: rewrite(value) }));

function targetOf(server: ImportedServer): TargetInput {
  const { transport, command, args, cwd, envFile, url, headers, variables } = server;
  if (transport !== 'stdio') return { kind: 'url', url: url ?? '', transport, headers: settingsOf(headers) };
  // In braces it is known for a variable everywhere, and is not masked as if it were the secret itself.
  const env = settingsOf(server.env, (value) =>
    value.replace(UNBRACED, (word) => (variables.some(({ token }) => token === word) ? envToken(word.slice(1)) : word)),
  );
  return { kind: 'stdio', command: command ?? '', args, env, cwd: cwd ?? undefined, envFile };
}

export function configOf(server: ImportedServer, workspaceFolder?: string): ServerConfig {
  const inputs = server.variables
    .filter(({ kind }) => kind === 'input')
    .map((input) => (input.secret ? { ...input, default: undefined } : input));
  const config = {
    ...newServer(targetOf(server), {}, server.name),
    variables: inputs,
    workspaceFolder,
    fromFile: true,
  };
  return serverConfigSchema.parse(withArgumentVariables(config, server.args));
}
