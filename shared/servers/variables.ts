// Placeholders in a server's settings, written as the hosts' configuration files write them.
import type { ServerConfig, Setting, Target, Variable } from './config';

const DEFAULT = String.raw`(?::-(?:\{\{secret:[\w.:-]+\}\}|[^{}])*)?`;
/** The source of an expression that matches one `${…}`, with no groups. */
export const TOKEN = String.raw`\$\{(?:input:[^{}]+|\/|(?:env:[\w.()-]+|[A-Za-z_]\w*)${DEFAULT})\}`;

const BUILT_IN = new Map<string, Pick<Variable, 'kind' | 'ask'>>([
  ['workspaceFolder', { kind: 'workspace', ask: 'ifUnset' }],
  ['workspaceFolderBasename', { kind: 'workspace', ask: 'ifUnset' }],
  ['userHome', { kind: 'home', ask: 'never' }],
  ['pathSeparator', { kind: 'home', ask: 'never' }],
  ['/', { kind: 'home', ask: 'never' }],
]);

/** `token` is a match of `TOKEN`. */
export function readToken(token: string): Variable {
  const inside = token.slice(2, -1);
  if (inside.startsWith('input:')) return { token, name: inside.slice('input:'.length), kind: 'input', ask: 'always' };
  const builtIn = BUILT_IN.get(inside);
  if (builtIn) return { token, name: inside, ...builtIn };
  const [, name = '', fallback] = /^(?:env:(?!-))?([^:]+)(?::-(.*))?$/s.exec(inside) ?? [];
  return fallback === undefined
    ? { token, name, kind: 'env', ask: 'ifUnset' }
    : { token, name, kind: 'env', ask: 'never', default: fallback };
}

export const replaceTokens = (text: string, replace: (variable: Variable) => string): string =>
  text.replace(new RegExp(TOKEN, 'g'), (token) => replace(readToken(token)));

export const variablesIn = (text: string): Variable[] => (text.match(new RegExp(TOKEN, 'g')) ?? []).map(readToken);

export const envToken = (name: string): string => `\${env:${name}}`;

/** `${NAME}` is also how shells and JavaScript write their own variables. */
const isBare = ({ kind, token }: Variable): boolean => kind === 'env' && !token.startsWith('${env:');

export type VariablePlace = 'argument' | 'env' | 'other';

/** In an argument, `${NAME}` is the person's own text unless the server lists it as a variable. */
export const isOwnText = (variable: Variable, place: VariablePlace, listed: Variable[]): boolean =>
  place === 'argument' &&
  isBare(variable) &&
  !listed.some(({ kind, name }) => kind === 'env' && name === variable.name);

/** Rewrites every text of a target that may hold a variable or a mask. */
export function mapTexts(target: Target, map: (text: string, place: VariablePlace) => string): Target {
  const values = (settings: Setting[], place: VariablePlace) =>
    settings.map((setting) => ({ ...setting, value: map(setting.value, place) }));
  const texts = <Group extends object>(group: Group): Group =>
    Object.fromEntries(
      Object.entries(group).map(([key, value]) => [key, typeof value === 'string' ? map(value, 'other') : value]),
    ) as Group;
  switch (target.kind) {
    case 'demo':
      return target;
    case 'url':
      return {
        ...target,
        url: map(target.url, 'other'),
        headers: values(target.headers, 'other'),
        network: texts(target.network),
        ...(target.auth && { auth: texts(target.auth) }),
      };
    case 'module':
      return { ...target, file: map(target.file, 'other'), env: values(target.env, 'env') };
    case 'stdio':
      return {
        ...target,
        command: map(target.command, 'other'),
        args: target.args.map((argument) => map(argument, 'argument')),
        env: values(target.env, 'env'),
        ...(target.cwd !== undefined && { cwd: map(target.cwd, 'other') }),
        ...(target.envFile !== undefined && { envFile: map(target.envFile, 'other') }),
      };
  }
}

export function textsOf(target: Target): string[] {
  const texts: string[] = [];
  mapTexts(target, (text) => (texts.push(text), text));
  return texts;
}

/** Lists the `${NAME}`s of `args`, which makes them variables. Defaults are left out, because they may be secret. */
export function withArgumentVariables(config: ServerConfig, args: string[]): ServerConfig {
  const variables = new Map(config.variables.map((variable) => [variable.token, variable]));
  for (const { name } of args.flatMap(variablesIn).filter(isBare)) {
    variables.set(`\${${name}}`, readToken(`\${${name}}`));
  }
  return { ...config, variables: [...variables.values()] };
}

const isScript = (argument: string, previous = ''): boolean =>
  /^(?:-[il]*c|-e|-p|--eval|eval|-command)$/i.test(previous) && !/^\w+=\S*$/.test(argument);

/** For a command typed in the window. An inline script, as after `sh -c` or `node -e`, keeps its own `${NAME}`s. */
export function withTypedVariables(config: ServerConfig): ServerConfig {
  const args = config.target.kind === 'stdio' ? config.target.args : [];
  return withArgumentVariables(
    config,
    args.filter((argument, index) => !isScript(argument, args[index - 1])),
  );
}
