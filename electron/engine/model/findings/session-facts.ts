import { textAt } from '#shared/json/spans';
import { asArray, asString, asStrings, dig, isObject, type JsonObject } from '#shared/json/value';
import type { Asked, Page, SeenSession } from '#shared/rules/seen';
import { hasMask } from '#shared/secrets/masks';
import { LISTS, listKindOf, type ListKind } from '#shared/wire/lists';
import { createdTaskId } from '#shared/wire/message';
import { isModern, META, REVISIONS } from '#shared/wire/revisions';

const MAX_REMEMBERED_IDS = 10_000;

export const knownRevision = (revision: unknown): string | undefined => REVISIONS.find((known) => known === revision);

const objectAt = (value: unknown, ...path: string[]): JsonObject | undefined => {
  const found = dig(value, ...path);
  return isObject(found) ? found : undefined;
};

export interface OutputSchema {
  value: JsonObject;
  text: () => string | undefined;
}

function outputSchemaAt(page: string, position: number, value: JsonObject): OutputSchema {
  let text: string | undefined;
  return { value, text: () => (text ??= textAt(page, 'result', LISTS.tools.member, position, 'outputSchema')) };
}

interface Listing {
  next?: unknown;
  cursors: Set<unknown>;
  names: Set<string>;
  cacheScope: unknown;
}

/** What the two sides have agreed and declared so far. */
export class SessionFacts implements SeenSession {
  /** `undefined` until the server has shown which one it speaks. */
  revision: string | undefined;
  /** What the client last proposed. */
  offered: string | undefined;
  serverCapabilities: JsonObject | undefined;
  clientCapabilities: JsonObject | undefined;
  opening = false;
  logListeners = 0;
  /** How many handshakes were seen. With none the session was joined midway, and with several it may be shared. */
  handshakes = 0;
  readonly serverRequestIds = new Set<string>();
  /** By the name of the tool. */
  readonly outputSchemas = new Map<string, OutputSchema>();
  readonly #listings = new Map<ListKind, Listing>();

  /** Takes in one of the client's requests. */
  ask({ method, params }: JsonObject): Asked {
    const meta = objectAt(params, '_meta');
    const claimed = meta?.[META.protocolVersion];
    // A server of both eras may treat a request with no revision of its own as an older one.
    const agrees = claimed === undefined ? !isModern(this.revision) : claimed === this.revision;
    const asked: Asked = {
      method: asString(method) ?? '',
      revision: agrees ? this.revision : undefined,
      clientCapabilities: objectAt(meta, META.clientCapabilities),
      wantsLogs: meta?.[META.logLevel] !== undefined && method !== 'subscriptions/listen',
    };
    if (method === 'initialize') {
      this.offered = knownRevision(dig(params, 'protocolVersion'));
      asked.revision = isModern(this.offered) ? undefined : this.offered;
      this.clientCapabilities = this.handshakes === 0 ? objectAt(params, 'capabilities') : undefined;
      this.opening = this.handshakes === 0 && !isModern(this.revision);
    } else if (claimed !== undefined) this.offered = knownRevision(claimed);
    if (method === 'subscriptions/listen') asked.filter = dig(params, 'notifications');
    if (method === 'resources/read') asked.uri = dig(params, 'uri');
    if (asked.wantsLogs) this.logListeners++;
    return asked;
  }

  /** Takes in the answer to a request, and settles the revision by which that is judged. */
  answer(asked: Asked, result: unknown): void {
    if (asked.wantsLogs && createdTaskId(result) === undefined) this.logListeners--;
    if (asked.method === 'initialize') {
      if (!isObject(result)) return void (this.opening = false);
      const named = knownRevision(result.protocolVersion ?? asked.revision);
      asked.revision = this.revision = isModern(named) ? undefined : named;
      this.serverCapabilities = objectAt(result, 'capabilities');
      this.handshakes++;
      return;
    }
    if (!isObject(result)) return;
    const discovered =
      asked.method === 'server/discover' && asStrings(result.supportedVersions).includes(this.offered ?? '');
    const showsModern = discovered || (result.resultType !== undefined && asked.clientCapabilities !== undefined);
    if (showsModern && isModern(this.offered) && this.handshakes === 0) asked.revision = this.revision = this.offered;
    if (discovered && isModern(asked.revision)) this.serverCapabilities = objectAt(result, 'capabilities');
  }

  rememberServerRequest(id: string): void {
    if (this.serverRequestIds.size < MAX_REMEMBERED_IDS) this.serverRequestIds.add(id);
  }

  /** Takes in a page, and says how it stands to the earlier ones. `text` is the response. */
  turnPage(method: string, cursor: unknown, result: JsonObject, text: string): Page | undefined {
    const kind = listKindOf(method);
    if (!kind) return undefined;
    if (cursor === undefined)
      this.#listings.set(kind, { cursors: new Set(), names: new Set(), cacheScope: result.cacheScope });
    const listing = this.#listings.get(kind);
    if (!listing || listing.next !== cursor) return undefined;
    const page: Page = { repeatsCursor: listing.cursors.has(result.nextCursor), firstCacheScope: listing.cacheScope };
    // Behind a repeated cursor, the names are repeated for that reason alone.
    if (kind === 'tools' && !page.repeatsCursor)
      page.repeatedName = this.#learnTools(asArray(result[LISTS.tools.member]), listing.names, text);
    listing.cursors.add((listing.next = result.nextCursor));
    if (typeof listing.next !== 'string' || page.repeatsCursor) this.#listings.delete(kind);
    return page;
  }

  /** Returns the first name that was already in `names`. */
  #learnTools(tools: unknown[], names: Set<string>, page: string): string | undefined {
    const masked = hasMask(page);
    let repeated: string | undefined;
    for (const [position, tool] of tools.entries()) {
      if (!isObject(tool) || typeof tool.name !== 'string') continue;
      const { name, outputSchema } = tool;
      if (names.has(name)) repeated ??= name;
      if (isObject(outputSchema) && !names.has(name) && !masked)
        this.outputSchemas.set(name, outputSchemaAt(page, position, outputSchema));
      else this.outputSchemas.delete(name);
      names.add(name);
    }
    return repeated;
  }

  /** Lets go of what only a running connection needs. */
  forget(): void {
    this.outputSchemas.clear();
    this.serverRequestIds.clear();
    this.#listings.clear();
  }
}
