// The stored sign-ins, which every connection and process shares.
import type { AuthSettings } from '#shared/servers/config';
import type { Key } from '../../storage/library/collection';
import { hasSecrets, loadSecrets, storeSecrets } from '../../storage/library/secret-store';
import { digest } from '../../system/files';
import { oneAtATime } from '../../system/waiting';
import type { Grant } from './grant';

type Binding = Pick<Grant, 'issuer' | 'resource'>;
type Owner = [origin: string, method: AuthSettings['method'], settings: [string, unknown][]];

/** The settings that got a grant, apart from their secrets, which may have come from variables and are then stored nowhere. */
interface Identity {
  settings: AuthSettings;
  /** Whether the client proved itself with a secret or a key. */
  confidential: boolean;
}

/** Lists what is stored for a URL under any settings, by the digests of the keys. A grant's line has its `Identity`. */
const indexKeyOf = ({ origin, pathname, search }: URL): string => `oauth-index:${origin}${pathname}${search}`;

export const isSameServer = (one: URL, other: URL): boolean => indexKeyOf(one) === indexKeyOf(other);

export const hasGrants = (url: URL): boolean => hasSecrets(indexKeyOf(url));

async function grantAt(key: Key): Promise<Grant | undefined> {
  const { grant } = await loadSecrets(key);
  return grant ? (JSON.parse(grant) as Grant) : undefined;
}

/** A change reads and writes several keys, and two at once would lose a line of the index. */
const inTurn = oneAtATime();

/** Forgets the grants of a URL, whatever settings got them, but for those that `users` lead to. */
export const forgetGrants = (url: URL, users: GrantStore[] = []): Promise<({ grant: Grant } & Identity)[]> =>
  inTurn(async () => {
    const used = (await Promise.all(users.map((user) => user.keys()))).flat().map(digest);
    const index = Object.entries(await loadSecrets(indexKeyOf(url)));
    const forgotten = [];
    for (const [name, identity] of index.filter(([one]) => !used.includes(one))) {
      const grant = await grantAt({ digest: name });
      await storeSecrets({ digest: name }, {});
      if (grant) forgotten.push({ grant, ...(JSON.parse(identity) as Identity) });
    }
    // A grant that only another path of the origin uses is in the index of that path.
    const kept = users.some((user) => isSameServer(user.url, url)) ? index.filter(([key]) => used.includes(key)) : [];
    await storeSecrets(indexKeyOf(url), Object.fromEntries(kept));
    return forgotten;
  });

/**
 * Grants by issuer and resource. The server's origin and the settings are part of the key, so that neither another
 * server nor another identity is handed a token by naming the same two.
 */
export class GrantStore {
  readonly #owner: Owner;
  readonly #identity: Identity;
  /** Leads from the server's URL to its issuer and resource. */
  readonly serverKey: string;

  constructor(
    readonly url: URL,
    { callbackPort: _port, method = 'oauth', ...others }: AuthSettings,
  ) {
    const settings = Object.entries(others).filter(([, value]) => value !== undefined && value !== '');
    const { clientId, signingAlgorithm, clientSecret, privateKey } = others;
    this.#identity = { settings: { method, clientId, signingAlgorithm }, confidential: !!(clientSecret || privateKey) };
    this.#owner = [url.origin, method, settings.sort(([a], [b]) => (a < b ? -1 : 1))];
    this.serverKey = `oauth-server:${JSON.stringify([url.pathname, url.search, ...this.#owner])}`;
  }

  #keyOf({ issuer, resource }: Binding): string {
    return `oauth:${JSON.stringify([issuer, resource, ...this.#owner])}`;
  }

  /** Where this server's last token came from. */
  async binding(): Promise<Binding | undefined> {
    const { issuer, resource } = await loadSecrets(this.serverKey);
    return issuer && resource ? { issuer, resource } : undefined;
  }

  async keys(): Promise<string[]> {
    const binding = await this.binding();
    return binding ? [this.serverKey, this.#keyOf(binding)] : [];
  }

  async load(binding?: Binding): Promise<Grant | undefined> {
    const wanted = binding ?? (await this.binding());
    return wanted && grantAt(this.#keyOf(wanted));
  }

  /** For a grant that was stored: whether someone has signed out since. */
  isForgotten(binding: Binding): boolean {
    return !hasSecrets(this.#keyOf(binding));
  }

  save(grant: Grant): Promise<void> {
    return inTurn(async () => {
      await storeSecrets(this.#keyOf(grant), { grant: JSON.stringify(grant) });
      await storeSecrets(this.serverKey, { issuer: grant.issuer, resource: grant.resource });
      const indexKey = indexKeyOf(this.url);
      const keys = { [digest(this.#keyOf(grant))]: JSON.stringify(this.#identity), [digest(this.serverKey)]: '' };
      await storeSecrets(indexKey, { ...(await loadSecrets(indexKey)), ...keys });
    });
  }

  /** For a grant that was refused. Its key stays, since that is no sign-out. False if a newer one has its place. */
  drop(grant: Grant): Promise<boolean> {
    return inTurn(async () => {
      const stored = await this.load(grant);
      if (stored && stored.accessToken !== grant.accessToken) return false;
      if (stored) await storeSecrets(this.#keyOf(grant), { refused: 'true' });
      return true;
    });
  }
}
