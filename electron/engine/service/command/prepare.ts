// Fills in a server's settings for a command. It imports little, so that the server can start before the rest loads.
import type { Need, Review } from '#shared/api/servers';
import { hasMask } from '#shared/secrets/masks';
import type { ServerConfig } from '#shared/servers/config';
import type { Attendant } from '../../client/auth/authorizer';
import { splitSecrets, type Secrets } from '../../recording/masking/config';
import { approve, prepare, reviewOf } from '../../storage/library/prepare';
import { savedServers } from '../../storage/library/saved-servers';
import { loadSecrets } from '../../storage/library/secret-store';

/** How a command reaches whoever runs it. */
export interface Terminal {
  warn: (text: string) => void;
  /** Rejects if the person refuses. Resolves to whether they were there to approve. */
  review(config: ServerConfig, review: Review): Promise<boolean>;
  /** Rejects if there is no value to be had. */
  answer(need: Need): Promise<string>;
  attendant?: Attendant;
}

export interface PreparedServer {
  /** With its secrets and variables filled in. */
  config: ServerConfig;
  /** As a recording should describe it. */
  shown: ServerConfig;
  /** The values behind the masks in `shown`. */
  secrets: Secrets;
  /** The secrets that came from variables. */
  hidden: Secrets;
}

/** With `isSaved`, `named` is a saved server with the command's options laid over it. */
export async function prepareServer(
  named: ServerConfig,
  terminal: Terminal,
  isSaved: boolean,
): Promise<PreparedServer> {
  const saved = isSaved ? savedServers.read(named.id)?.config : undefined;
  const stored = saved && hasMask(JSON.stringify(saved)) ? await loadSecrets(saved.id) : {};
  const review = saved && reviewOf(saved, stored);
  if (saved && review && (await terminal.review(saved, review))) approve(saved);
  const { config: shown, secrets } = splitSecrets(named, stored);
  for (const answers: Record<string, string> = {}; ;) {
    const prepared = prepare(shown, secrets, answers);
    if (prepared.ready) return { ...prepared, shown };
    for (const need of prepared.needs) answers[need.key] = await terminal.answer(need);
  }
}
