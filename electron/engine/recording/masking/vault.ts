import { foundAt, type Found, type Source } from '#shared/secrets/found';
import { escapeJson, fillNumbers, hasMask, maskOf, replaceMasks, type Hide } from '#shared/secrets/masks';
import { mayHoldSecret, scan, withMasks, type Search } from '#shared/secrets/scan';
import { isDistinctive } from '#shared/secrets/values';
import { encodeHeaderValue } from '#shared/wire/mcp-headers';
import { SecretTable } from './table';

export function fillMasks(
  text: string,
  valueOf: (name: string) => string | undefined,
  escape = (value: string) => value,
): string {
  if (!hasMask(text)) return text;
  return replaceMasks(escape === escapeJson ? fillNumbers(text, valueOf) : text, (name, encoding) => {
    const value = valueOf(name);
    if (value === undefined)
      throw new Error(`The secret "${name}" is masked here and its value is not known. Type it in place of the mask.`);
    const encode = { url: encodeURIComponent, json: escapeJson, base64: encodeHeaderValue };
    return escape(encoding ? encode[encoding](value) : value);
  });
}

/** Fills in the masks whose values are known, and leaves the others. */
export function fillKnownMasks(text: string, valueOf: (name: string) => string | undefined, isJson: boolean): string {
  if (!hasMask(text)) return text;
  return replaceMasks(isJson ? fillNumbers(text, valueOf) : text, (name, encoding) =>
    valueOf(name) === undefined
      ? maskOf(name, encoding)
      : fillMasks(maskOf(name, encoding), valueOf, isJson ? escapeJson : undefined),
  );
}

export interface Masking {
  isJson?: boolean;
  /** Without it, only secrets that are known already are masked. */
  source?: Source;
  /** In place of remembering what is found. */
  hide?: Hide;
}

/** Masks the secrets of one session, and fills them in again. It lives in memory only. */
export class Vault {
  constructor(
    readonly table = new SecretTable(),
    private readonly owner?: string,
  ) {}

  /**
   * The same secrets, but filling in only those that this server has had. A server could otherwise put a mask into a
   * default value, and be sent another server's secret.
   */
  forServer(serverId: string | undefined): Vault {
    return new Vault(this.table, serverId);
  }

  #hider(configured: boolean): Hide {
    return (name, value, { encoding, local } = {}) => {
      if (value === '' || hasMask(value)) return value;
      const secret = this.table.add(name, value, { configured, local });
      secret.owners.add(this.owner);
      return secret.plain ? value : maskOf(secret.name, encoding);
    };
  }

  /** For a secret that the person configured. */
  readonly keep = this.#hider(true);
  /** For a secret seen in traffic. */
  readonly notice = this.#hider(false);
  readonly reveal = (name: string): string | undefined => this.table.named(name)?.value;
  readonly #owned = (name: string): string | undefined => {
    const secret = this.table.named(name);
    return secret?.owners.has(this.owner) && !secret.withheld ? secret.value : undefined;
  };

  /** The known secrets in `text` are for an authorization server, and are never filled in for anyone. */
  withhold(text: string): void {
    for (const secret of this.table) {
      if (secret.value === text || (isDistinctive(secret.value) && text.includes(secret.value))) secret.withheld = true;
    }
  }

  /** Those of `secrets` that an MCP server may be sent. */
  sendable(secrets: Record<string, string>): Record<string, string> {
    const withheld = new Set(Array.from(this.table, (secret) => secret.withheld && secret.value));
    return Object.fromEntries(Object.entries(secrets).filter(([, value]) => !withheld.has(value)));
  }

  #search(source: Source | undefined): Search {
    const { known, maskedNames } = this.table;
    return { source, known: known.isEmpty ? undefined : known.find, thorough: !!source && maskedNames.size > 0 };
  }

  /** False for most texts in which masking would change nothing, and never for one in which it would. */
  mayChange(text: string, source?: Source): boolean {
    return mayHoldSecret(text, this.#search(source)) || (this.table.hasPlain && hasMask(text));
  }

  /** Where secrets that are known already stand in `text`. */
  findKnown(text: string, isJson: boolean): Found[] {
    return this.table.known.isEmpty ? [] : scan(text, isJson, this.#search(undefined));
  }

  masked(text: string, { isJson = false, source, hide = this.notice }: Masking = {}): string {
    const { table } = this;
    const found = source ? scan(text, isJson, this.#search(source)) : this.findKnown(text, isJson);
    if (found.length === 0) return text;
    for (const one of found) one.doubtful &&= !table.settlesDoubt(one);
    const { version } = table;
    const masked = withMasks(text, isJson, found, hide);
    // What one place has given away may stand at others too.
    return table.version === version ? masked : withMasks(masked, isJson, this.findKnown(masked, isJson), hide);
  }

  /** For any text from a server. */
  readonly mask = (text: string): string => this.masked(text, { source: 'received' });

  /** `text` is valid JSON, and stays so. */
  maskJson(text: string): string {
    return this.masked(text, { isJson: true, source: 'received' });
  }

  /** What stays readable in a masked text, though it may be a secret or was once taken for one. */
  doubtsIn(text: string, isJson: boolean, source: Source): Found[] {
    return scan(text, isJson, this.#doubting(source));
  }

  mayHoldDoubt(text: string): boolean {
    return mayHoldSecret(text, this.#doubting('received'));
  }

  #doubting(source: Source): Search {
    const { readable } = this.table;
    const known = (text: string): Found[] => {
      const found: Found[] = [];
      readable.search(text, ({ name, value }, start) => {
        const isWord = !/[A-Za-z\d]/.test((text[start - 1] ?? '') + (text[start + value.length] ?? ''));
        if (isWord && text.startsWith(value, start)) found.push(foundAt(start, name, value, { doubtful: true }));
      });
      return found;
    };
    return { source, known: readable.isEmpty ? undefined : known, thorough: true };
  }

  /** Brings back the values that the person has marked as no secret. */
  restore(text: string, isJson: boolean): string {
    const plain = (name: string) => (this.table.named(name)?.plain ? this.reveal(name) : undefined);
    return this.table.hasPlain ? fillKnownMasks(text, plain, isJson) : text;
  }

  /** Throws rather than let a mask be sent. */
  fill(text: string): string {
    return fillMasks(text, this.#owned);
  }

  fillJson(text: string): string {
    return fillMasks(text, this.#owned, escapeJson);
  }
}
