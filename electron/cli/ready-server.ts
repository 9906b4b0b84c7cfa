import type { Need, Review } from '#shared/api/servers';
import { hasMask } from '#shared/secrets/masks';
import type { ServerConfig } from '#shared/servers/config';
import { approve, prepare, reviewOf } from '../engine/storage/library/prepare';
import { findSavedServer } from '../engine/storage/library/saved-servers';
import { loadSecrets } from '../engine/storage/library/secret-store';
import { choicesOf } from '../engine/storage/library/choices';
import { keepSecrets, splitSecrets, type Secrets } from '../engine/recording/masking/config';
import { Vault } from '../engine/recording/masking/vault';
import { warn } from './output';
import { serverFrom } from './server-from';
import type { TargetArguments, TargetOptions } from './target';
import { agrees, hasTerminal, prompt } from './terminal';

async function confirm(config: ServerConfig, { target, settings, given }: Review): Promise<void> {
  const lines = [target, ...settings, ...given.map((name) => `It is given: ${name}`)];
  warn(`"${config.name}" came from a file, and this is its first use.\n${lines.map((line) => `  ${line}`).join('\n')}`);
  // In a script, naming the server is the consent, and the app still asks before its own first connection.
  if (!hasTerminal()) return;
  if (!(await agrees('Connect?'))) throw new Error('Nothing was started.');
  approve(config);
}

async function answersFor(needs: Need[]): Promise<[string, string][]> {
  const answers: [string, string][] = [];
  for (const { key, label, description, secret } of needs) {
    const variable = label.toUpperCase().replace(/\W/g, '_');
    const value =
      process.env[variable] ??
      (hasTerminal() ? await prompt(`${label}${description ? ` (${description})` : ''}: `, secret) : undefined);
    if (value === undefined)
      throw new Error(
        `The server needs a value for "${label}". Set the environment variable ${variable}, or run this in a terminal.`,
      );
    answers.push([key, value]);
  }
  return answers;
}

export interface ReadyServer {
  /** With its secrets and variables filled in. */
  config: ServerConfig;
  /** As a recording should describe it. */
  shown: ServerConfig;
  /** The values behind the masks in `shown`. */
  secrets: Secrets;
  vault: Vault;
  options: TargetOptions;
}

/** Nobody is there to answer a question, so the capabilities that bring one are not declared. */
export function unattended({ options, ...config }: ServerConfig): ServerConfig {
  const capabilities = options.capabilities.filter(
    (name) => name === 'tasks' || (name === 'roots' && options.roots.length > 0),
  );
  return { ...config, options: { ...options, capabilities } };
}

export async function readyServer(args: TargetArguments): Promise<ReadyServer> {
  const named = serverFrom(args);
  if (named.target.kind === 'url') (await import('./sign-in')).attendInTerminal(args.options);
  const saved = args.options.server === undefined ? undefined : findSavedServer(args.options.server);
  const stored = saved && hasMask(JSON.stringify(saved)) ? await loadSecrets(saved.id) : {};
  const review = saved && reviewOf(saved, stored);
  if (saved && review) await confirm(saved, review);
  const { config: shown, secrets } = splitSecrets(named, stored);
  for (let answers = {}; ;) {
    const prepared = prepare(shown, secrets, answers);
    if (prepared.ready) {
      const vault = new Vault();
      vault.table.adoptTyped(args.options);
      if (saved) vault.table.adopt(choicesOf(saved.id));
      keepSecrets(vault, prepared.config, { ...prepared.secrets, ...prepared.hidden });
      return { config: prepared.config, shown, secrets: prepared.secrets, vault, options: args.options };
    }
    answers = { ...answers, ...Object.fromEntries(await answersFor(prepared.needs)) };
  }
}
