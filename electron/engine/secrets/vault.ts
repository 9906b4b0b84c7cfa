import { quote } from '#shared/json/edit';
import { decodeString, valueEnd } from '#shared/json/spans';
import { tryParse } from '#shared/json/value';
import {
  escapeJson,
  fillNumbers,
  hasMask,
  maskName,
  maskOf,
  MissingSecretError,
  replaceMasks,
  type MaskEncoding,
} from '#shared/secrets/masks';
import { isDistinctive } from '#shared/secrets/names';
import type { Hide } from '#shared/secrets/places';
import { encodeHeaderValue } from '#shared/wire/mcp-headers';
import { anchorOf, spellingsOf } from './pattern';

/** Of the secrets that traffic itself brings, such as rotating cookies, only the newest are looked for elsewhere. */
const MAX_PASSING_SECRETS = 200;
/** How much those may add to one expression, so that a server cannot make it huge. */
const MAX_PASSING_SOURCE = 100_000;
const MAX_SEARCHES_KEPT = 16;
/** V8 refuses a huge expression, so a longer secret is looked for in pieces. */
const PIECE = /.{1,4000}/gsu;

/** Each character that has several spellings deepens the expression, and V8 compiles it by recursion. */
const SHALLOW_PIECE = /(?:[A-Za-z\d]*[^A-Za-z\d]?){1,500}/gu;

interface Sought {
  name: string;
  value: string;
  /** Tells it from the other pieces of its secret. */
  number: number;
  /** A part that every spelling has. */
  anchor: string;
  source?: string;
}

const sourceOf = (secret: Sought): string => (secret.source ??= spellingsOf(secret.value));

interface Search {
  pattern: RegExp;
  sought: Sought[];
}

export function fillMasks(
  text: string,
  valueOf: (name: string) => string | undefined,
  escape = (value: string) => value,
): string {
  if (!hasMask(text)) return text;
  return replaceMasks(escape === escapeJson ? fillNumbers(text, valueOf) : text, (name, encoding) => {
    const value = valueOf(name);
    if (value === undefined) throw new MissingSecretError(name);
    const encode = { url: encodeURIComponent, json: escapeJson, base64: encodeHeaderValue };
    return escape(encoding ? encode[encoding](value) : value);
  });
}

class Store {
  readonly values = new Map<
    string,
    { value: string; owners: Set<string | undefined>; lasting: boolean; withheld?: boolean }
  >();
  readonly names = new Map<string, string>();
  readonly nameUses = new Map<string, number>();
  readonly lasting: Sought[] = [];
  readonly passing: Sought[] = [];
  soughtCount = 0;
  /** By the numbers of the passing secrets that each looks for, beside all lasting ones. */
  readonly searches = new Map<string, Search>();
}

/** The secrets of one session, by the names that their masks carry. It lives in memory only. */
export class Vault {
  constructor(
    private readonly store = new Store(),
    private readonly owner?: string,
  ) {}

  /**
   * The same secrets, but filling in only those that this server has had. A server could otherwise put a mask into a
   * default value, and be sent another server's secret.
   */
  forServer(serverId: string | undefined): Vault {
    return new Vault(this.store, serverId);
  }

  /** For a secret that the person configured. */
  readonly keep: Hide = (name, value, encoding) => this.#hide(this.store.lasting, name, value, encoding);
  /** For a secret seen in traffic. */
  readonly notice: Hide = (name, value, encoding) => this.#hide(this.store.passing, name, value, encoding);
  readonly reveal = (name: string): string | undefined => this.store.values.get(name)?.value;
  readonly #owned = (name: string): string | undefined => {
    const secret = this.store.values.get(name);
    return secret?.owners.has(this.owner) && !secret.withheld ? secret.value : undefined;
  };

  /** The known secrets in `text` are for an authorization server, and are never filled in for anyone. */
  withhold(text: string): void {
    for (const secret of this.store.values.values()) {
      if (secret.value === text || (isDistinctive(secret.value) && text.includes(secret.value))) secret.withheld = true;
    }
  }

  /** Those of `secrets` that an MCP server may be sent. */
  sendable(secrets: Record<string, string>): Record<string, string> {
    const withheld = new Set(Array.from(this.store.values.values(), (secret) => secret.withheld && secret.value));
    return Object.fromEntries(Object.entries(secrets).filter(([, value]) => !withheld.has(value)));
  }

  /** Keeps a name from being given to a new secret. */
  reserve(name: string): void {
    if (!this.store.nameUses.has(name)) this.store.nameUses.set(name, 1);
  }

  #hide(list: Sought[], wanted: string, value: string, encoding?: MaskEncoding): string {
    if (value === '' || hasMask(value)) return value;
    const distinctive = isDistinctive(value);
    // Two settings that are both `1` or `true` are not one secret.
    const identity = distinctive ? value : `${wanted}=${value}`;
    const lasting = list === this.store.lasting;
    let name = this.store.names.get(identity);
    if (name === undefined) {
      name = this.#freeName(maskName(wanted));
      this.store.names.set(identity, name);
      this.store.values.set(name, { value, owners: new Set(), lasting });
      if (distinctive) this.#seek(list, name, value);
    }
    const secret = this.store.values.get(name);
    secret?.owners.add(this.owner);
    // A token is seen in traffic before it is known to be one that must stay masked.
    if (secret && lasting && !secret.lasting && distinctive) {
      secret.lasting = true;
      this.#seek(list, name, value);
    }
    return maskOf(name, encoding);
  }

  #freeName(base: string): string {
    let name = base;
    while (this.store.nameUses.has(name)) {
      const uses = (this.store.nameUses.get(base) ?? 1) + 1;
      this.store.nameUses.set(base, uses);
      name = `${base}-${uses}`;
    }
    this.reserve(name);
    return name;
  }

  #seek(list: Sought[], name: string, value: string): void {
    // A key that spans lines reaches stderr one line at a time.
    const lines = value.split(/\r?\n/).filter((line) => line.length >= 16);
    const pieces = [value, ...lines]
      .flatMap((text) => text.match(PIECE) ?? [])
      .flatMap((piece) => piece.match(SHALLOW_PIECE) ?? [])
      .filter(isDistinctive);
    for (const piece of new Set(pieces))
      list.push({ name, value: piece, number: ++this.store.soughtCount, anchor: anchorOf(piece) });
    this.store.passing.splice(0, this.store.passing.length - MAX_PASSING_SECRETS);
    if (list === this.store.lasting) this.store.searches.clear();
  }

  /** Traffic may bring a new secret in every message, so only those that `text` might hold are compiled. */
  #searchFor(text: string): Search | undefined {
    const { lasting, passing, searches } = this.store;
    let room = MAX_PASSING_SOURCE;
    const likely = passing
      .filter(({ anchor }) => text.includes(anchor))
      .reverse()
      .filter((secret) => room > 0 && (room -= sourceOf(secret).length) >= 0);
    if (lasting.length + likely.length === 0) return undefined;
    const key = likely.map(({ number }) => number).join();
    let search = searches.get(key);
    if (!search) {
      const sought = [...lasting, ...likely].sort((a, b) => b.value.length - a.value.length);
      // The first branch steps over masks, whose names might hold a secret's text.
      const branches = ['\\{\\{secret:[\\w.:-]+\\}\\}', ...sought.map((secret) => `(${sourceOf(secret)})`)];
      if (searches.size >= MAX_SEARCHES_KEPT) searches.clear();
      searches.set(key, (search = { sought, pattern: new RegExp(branches.join('|'), 'g') }));
    }
    return search;
  }

  #replace(text: string, inJson: boolean): string {
    if (this.store.lasting.length + this.store.passing.length === 0) return text;
    const search = this.#searchFor(text);
    if (!search) return text;
    const { pattern, sought } = search;
    return text.replace(pattern, (match, ...groups: unknown[]) => {
      const secret = sought[groups.findIndex((group) => group !== undefined)];
      if (!secret) return match;
      const written = (inJson ? tryParse(`"${match}"`) : match) ?? match;
      return maskOf(secret.name, written === secret.value ? undefined : match.includes('\\') ? 'json' : 'url');
    });
  }

  mask(text: string): string {
    return this.#replace(text, false);
  }

  /** `text` is valid JSON, and stays so. */
  maskJson(text: string): string {
    const masked = this.#replace(text, true);
    if (masked === text || tryParse(masked) !== undefined) return masked;
    // The secret was in a number or began inside an escape, so go token by token.
    let result = '';
    let kept = 0;
    const tokenStart = /["\d-]/g;
    for (let match = tokenStart.exec(text); match; match = tokenStart.exec(text)) {
      tokenStart.lastIndex = valueEnd(text, match.index);
      const token = text.slice(match.index, tokenStart.lastIndex);
      const content = match[0] === '"' ? decodeString(token) : token;
      const hidden = this.mask(content);
      if (hidden === content) continue;
      result += text.slice(kept, match.index) + quote(hidden);
      kept = tokenStart.lastIndex;
    }
    return result + text.slice(kept);
  }

  /** Throws a `MissingSecretError` rather than let a mask be sent. */
  fill(text: string): string {
    return fillMasks(text, this.#owned);
  }

  fillJson(text: string): string {
    return fillMasks(text, this.#owned, escapeJson);
  }
}
