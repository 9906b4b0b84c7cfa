// How sign-ins end in the window: by signing out, or with the last server that uses them.
import type { SignOutResult } from '#shared/api/auth';
import { hasMask } from '#shared/secrets/masks';
import type { ServerConfig, TargetOf } from '#shared/servers/config';
import { forgetGrants, GrantStore, hasGrants, isSameServer } from '../../client/auth/grant-store';
import { signOutOf } from '../../client/connect';
import { keepSecrets, splitSecrets, type Secrets } from '../../recording/masking/config';
import { prepare, reviewOf } from '../../storage/library/prepare';
import { savedServers } from '../../storage/library/saved-servers';
import { loadSecrets } from '../../storage/library/secret-store';
import type { ListedServer } from './listed-server';
import type { WindowSession } from './session';

type Server = Pick<ListedServer, 'config'> & Partial<Pick<ListedServer, 'secrets' | 'sync'>>;

interface Located {
  url: URL;
  target: TargetOf<'url'>;
  /** False if the sign-in settings need a value from the person. */
  complete: boolean;
  secrets: Secrets;
}

const urlText = ({ target }: ServerConfig) => (target.kind === 'url' ? target.url : undefined);

/** A server's URL and sign-in settings, filled in as far as that needs nobody. */
async function locate({ config, secrets: live, sync }: Server): Promise<Located | undefined> {
  if (config.target.kind !== 'url') return undefined;
  // Headers play no part, and are no reason to open the keychain.
  const stored = hasMask(JSON.stringify({ ...config.target, headers: [] })) ? await loadSecrets(config.id) : {};
  const split = splitSecrets(config, { ...stored, ...live });
  const secrets = { ...split.secrets };
  const fill = (left: Partial<TargetOf<'url'>>): ServerConfig | undefined => {
    const target = { ...(split.config.target as TargetOf<'url'>), headers: [], ...left };
    const prepared = prepare({ ...split.config, target }, split.secrets, {});
    Object.assign(secrets, prepared.hidden);
    return prepared.ready ? prepared.config : undefined;
  };
  const whole = fill({}) ?? sync?.connection.config;
  const target = (whole ?? fill({ auth: undefined }))?.target;
  return target?.kind === 'url' && URL.canParse(target.url)
    ? { url: new URL(target.url), target, complete: !!whole, secrets }
    : undefined;
}

/** For a server that has not connected in this run. */
async function signOutUnconnected(session: WindowSession, server: ListedServer, { url, target, secrets }: Located) {
  if (!hasGrants(url)) return { forgotten: 0, revoked: 0 };
  await session.store.makeWritable();
  const filled = { ...server.config, target };
  keepSecrets(session.vault, filled, secrets);
  return signOutOf(server.readyAs(filled));
}

/** `all` are the servers of every open session, which share the stored tokens. */
export async function signOut(session: WindowSession, serverId: string, all: ListedServer[]): Promise<SignOutResult> {
  const server = session.server(serverId);
  // The tokens would be sent through a proxy that the person has not seen.
  if (reviewOf(server.config, server.secrets))
    throw new Error('This server came from a file. Connect to review it first.');
  const located = await locate(server);
  if (!located) throw new Error('The URL of this server is not known yet. Connect to it first.');
  const isHere = ({ sync }: ListedServer) => {
    const url = sync && urlText(sync.connection.config);
    return url !== undefined && URL.canParse(url) && isSameServer(new URL(url), located.url);
  };
  // A stream outlives the token that opened it, and a sign-in under way would store a new one.
  const users = all.filter((one) => isHere(one) && one.sync?.connection.auth?.state);
  await Promise.all(users.map((one) => one.disconnect()));
  const auth = isHere(server) ? server.sync?.connection.auth : undefined;
  const result = await (auth?.signOut() ?? signOutUnconnected(session, server, located));
  // Another path of the origin may share the token.
  for (const one of all) if (one.sync?.connection.auth?.dropForgotten()) await one.disconnect();
  return result;
}

async function forgetUnused(all: ListedServer[], removed: ServerConfig, url: URL): Promise<void> {
  const { items, problems } = savedServers.list();
  // A saved server that cannot be read may use them.
  if (problems.length > 0) return;
  const users: GrantStore[] = [];
  for (const other of [...all, ...items]) {
    const found = await locate(other);
    if (found?.complete) users.push(new GrantStore(found.url, found.target.auth ?? {}));
    // So may one whose settings wait for a value.
    else if (found ? found.url.origin === url.origin : urlText(other.config) === urlText(removed)) return;
  }
  await forgetGrants(url, users);
}

/** Runs `remove`, and forgets the tokens of that server which no listed or saved server still uses. */
export async function removeWithTokens(
  session: WindowSession,
  serverId: string,
  remove: (serverId: string) => Promise<void>,
  listed: () => ListedServer[],
): Promise<void> {
  const server: Server | undefined = session.servers.get(serverId) ?? savedServers.read(serverId);
  // One from a file that was never reviewed has had no token. The secrets are asked for before `remove` deletes them.
  const [located] = await Promise.all([
    server && !reviewOf(server.config, {}) ? locate(server) : undefined,
    remove(serverId),
  ]);
  if (server && located && hasGrants(located.url)) await forgetUnused(listed(), server.config, located.url);
}
