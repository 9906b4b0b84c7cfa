// From a server as it is saved, with masks and variables, to one that can connect.
import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import * as z from 'zod/mini';
import type { Need, Review } from '#shared/api/servers';
import { errorMessage } from '#shared/format';
import { asString, dig } from '#shared/json/value';
import { maskName, maskNamesIn } from '#shared/secrets/masks';
import { isSecretName } from '#shared/secrets/names';
import { hideInSetting, hideInTarget } from '#shared/secrets/settings';
import {
  serverConfigSchema,
  type AuthSettings,
  type ServerConfig,
  type Target,
  type Variable,
} from '#shared/servers/config';
import { describeTarget } from '#shared/servers/describe';
import { pathAtHome, serverAtHome } from '#shared/servers/home';
import { isOwnText, mapTexts, readToken, textsOf, TOKEN, type VariablePlace } from '#shared/servers/variables';
import { splitSecrets, type Secrets } from '../../recording/masking/config';
import { fillMasks } from '../../recording/masking/vault';
import { failed } from '../../system/failure';
import { readTextFile } from '../../system/text-file';
import { Collection } from './collection';

/** `hidden` are the secrets that came from variables. */
export type Prepared = { hidden: Secrets } & (
  { ready: true; config: ServerConfig; secrets: Secrets } | { ready: false; needs: Need[] }
);

const PIECE = new RegExp(String.raw`${TOKEN}|\$[A-Za-z_]\w*|\{\{secret:[\w.:-]+\}\}`, 'g');

/** What a match of `PIECE` stands for. `undefined` means that it is a mask, or the person's own text. */
function variableAt(piece: string, place: VariablePlace, listed: Variable[]): Variable | undefined {
  const declared = listed.find(({ token }) => token === piece);
  if (!piece.startsWith('${')) return place === 'env' ? declared : undefined;
  const variable = declared ?? readToken(piece);
  return isOwnText(variable, place, listed) ? undefined : variable;
}

function readEnvFile(path: string): Map<string, string> {
  try {
    return new Map(Object.entries(parseEnv(readTextFile(path))).map(([name, value = '']) => [name, value]));
  } catch (error) {
    throw failed(
      `The env file could not be read. ${errorMessage(error)}`,
      "Create it, or change it in the server's settings.",
    );
  }
}

const atHome = (path: string): string => pathAtHome(path, homedir());

class Filler {
  readonly needs = new Map<string, Need>();
  readonly hidden = new Map<string, string>();
  readonly secrets: Map<string, string>;
  readonly #secretTokens = new Set<string>();
  fileEnv = new Map<string, string>();

  constructor(
    private readonly config: ServerConfig,
    secrets: Secrets,
    private readonly answers: Record<string, string>,
  ) {
    this.secrets = new Map(Object.entries(secrets));
    hideInTarget(
      config.target,
      (_name, value) => value,
      ({ token }) => this.#secretTokens.add(token),
    );
  }

  /** One pass, so that nothing inside a value is taken for a variable or a mask. */
  readonly fill = (text: string, place: VariablePlace): string =>
    text.replace(PIECE, (piece) => {
      const variable = variableAt(piece, place, this.config.variables);
      return variable ? this.#valueOf(variable) : this.#fillMasks(piece);
    });

  noteSecrets(name: string, value: string, secret = false): void {
    hideInSetting({ name, value, secret }, (_place, found) => {
      let free = maskName(name);
      for (let count = 2; (this.hidden.get(free) ?? found) !== found; count++) free = `${maskName(name)}-${count}`;
      if (found) this.hidden.set(free, found);
      return found;
    });
  }

  #ask(need: Need): string {
    const answer = asString(dig(this.answers, need.key));
    if (answer === undefined && !this.needs.get(need.key)?.secret) this.needs.set(need.key, need);
    return answer ?? '';
  }

  #fillMasks(text: string): string {
    return fillMasks(text, (name) => {
      const description = 'This secret is not stored on this machine.';
      const value =
        this.secrets.get(name) ?? this.#ask({ key: `secret:${name}`, label: name, description, secret: true });
      if (!this.needs.has(`secret:${name}`)) this.secrets.set(name, value);
      return value;
    });
  }

  #valueOf(variable: Variable): string {
    const { kind, name, token } = variable;
    if (kind === 'home') return name === 'userHome' ? homedir() : sep;
    if (kind === 'workspace') {
      const description = 'The folder of the project that this server belongs to.';
      const folder =
        this.config.workspaceFolder ??
        this.#ask({ key: 'workspaceFolder', label: 'workspaceFolder', description, secret: false });
      return name === 'workspaceFolderBasename' ? basename(folder) : atHome(folder);
    }
    const secret = variable.secret === true || this.#secretTokens.has(token) || isSecretName(name);
    const value = kind === 'env' ? this.#fromEnvironment(variable, secret) : this.#fromPerson(variable, secret);
    this.noteSecrets(name, value, secret);
    return value;
  }

  #fromEnvironment({ name, default: fallback }: Variable, secret: boolean): string {
    const value = this.fileEnv.get(name) ?? asString(dig(process.env, name));
    if (fallback !== undefined) return value || this.#fillMasks(fallback);
    const description = 'This environment variable is not set.';
    return value ?? this.#ask({ key: `env:${name}`, label: name, description, secret });
  }

  #fromPerson({ name, description, default: fallback }: Variable, secret: boolean): string {
    const words = [description, fallback && `Leave it empty for ${fallback}.`].filter(Boolean).join(' · ');
    return (
      this.#ask({ key: `input:${name}`, label: name, description: words || undefined, secret }) || (fallback ?? '')
    );
  }
}

export function prepare(config: ServerConfig, secrets: Secrets, answers: Record<string, string>): Prepared {
  const filler = new Filler(config, secrets, answers);
  const notReady = (): Prepared => ({
    ready: false,
    needs: [...filler.needs.values()],
    hidden: Object.fromEntries(filler.hidden),
  });
  const folder = config.workspaceFolder ?? answers.workspaceFolder;
  if (config.target.kind === 'stdio' && config.target.envFile) {
    const path = filler.fill(config.target.envFile, 'other');
    if (filler.needs.size > 0) return notReady();
    filler.fileEnv = readEnvFile(
      resolve(atHome(folder ?? filler.fill(config.target.cwd ?? '', 'other')), atHome(path)),
    );
  }
  const filled = serverAtHome({ ...config, target: mapTexts(config.target, filler.fill) }, homedir());
  let { target } = filled;
  if (filler.needs.size > 0) return notReady();
  if (target.kind === 'stdio') {
    const named = new Set(target.env.map(({ name }) => name));
    const fromFile = [...filler.fileEnv].flatMap(([name, value]) => (named.has(name) ? [] : [{ name, value }]));
    for (const { name, value } of fromFile) filler.noteSecrets(name, value);
    // Hosts start a project's servers in the project's folder.
    const cwd = folder ? resolve(atHome(folder), target.cwd ?? '') : target.cwd;
    target = { ...target, cwd, env: [...fromFile, ...target.env], envFile: undefined };
  }
  return {
    ready: true,
    config: { ...filled, target },
    secrets: Object.fromEntries(filler.secrets),
    hidden: Object.fromEntries(filler.hidden),
  };
}

const approvals = new Collection('approved', z.object({}));

/** The id is part of it, because the id decides which stored secrets the server is given. */
function approvalKey(config: ServerConfig): string {
  const { id, target, variables, workspaceFolder, options } = serverConfigSchema.parse(splitSecrets(config).config);
  return JSON.stringify([id, target, variables, workspaceFolder, options.roots]);
}

/** Those that the data folder refused. They hold for this run, and the next one asks again. */
const unstoredApprovals = new Set<string>();

export function approve(config: ServerConfig): void {
  const key = approvalKey(config);
  try {
    approvals.write(key, {});
  } catch {
    unstoredApprovals.add(key);
  }
}

const authLines = ({ idTokenCommand, ...others }: AuthSettings = {}) => [
  idTokenCommand && `Runs this command for a token: ${idTokenCommand}`,
  ...Object.entries(others).map(([name, value]) => value && `Sign-in ${name}: ${value}`),
];

function settingLines(target: Target, workspaceFolder: string | undefined): string[] {
  if (target.kind === 'demo') return [];
  if (target.kind === 'url') {
    const { caFile, certFile, insecure, proxy } = target.network;
    return [
      ...target.headers.map(({ name, value }) => `${name}: ${value}`),
      proxy && `Proxy: ${proxy}`,
      caFile && `Trusts the authority in ${caFile}`,
      certFile && `Client certificate: ${certFile}`,
      insecure && 'Does not verify TLS',
      ...authLines(target.auth),
    ].flatMap((line) => line || []);
  }
  return [
    ...(workspaceFolder ? [`Project folder: ${workspaceFolder}`] : []),
    ...(target.kind === 'stdio' && target.cwd ? [`Working folder: ${target.cwd}`] : []),
    ...target.env.map(({ name, value }) => `${name}=${value}`),
  ];
}

export function reviewOf(config: ServerConfig, secrets: Secrets): Review | undefined {
  if (!config.fromFile || unstoredApprovals.has(approvalKey(config)) || approvals.read(approvalKey(config)))
    return undefined;
  const { target } = splitSecrets(config).config;
  const given = new Set<string>();
  mapTexts(target, (text, place) => {
    for (const piece of text.match(PIECE) ?? []) {
      const variable = variableAt(piece, place, config.variables);
      if (variable?.kind === 'env') given.add(`The variable ${variable.name}`);
      if (variable?.kind === 'input') given.add(`Your value for ${variable.name}`);
    }
    return text;
  });
  if (target.kind === 'stdio' && target.inheritEnv) given.add('Your whole environment');
  if (target.kind === 'stdio' && target.envFile) given.add(`Everything in the env file ${target.envFile}`);
  for (const name of textsOf(target).flatMap(maskNamesIn)) {
    given.add(Object.hasOwn(secrets, name) ? `The stored secret ${name}` : `Your value for ${name}`);
  }
  for (const { uri } of config.options.roots) given.add(`The root ${uri}`);
  return { target: describeTarget(target), settings: settingLines(target, config.workspaceFolder), given: [...given] };
}
