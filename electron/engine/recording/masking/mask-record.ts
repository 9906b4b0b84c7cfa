import { tryParse } from '#shared/json/value';
import { foundAt, type Source } from '#shared/secrets/found';
import { maskOf } from '#shared/secrets/masks';
import { withMasks } from '#shared/secrets/scan';
import { hideInSetting } from '#shared/secrets/settings';
import { KEY_BEGINS } from '#shared/secrets/shapes';
import type { Target } from '#shared/servers/config';
import { decodeHeaderValue } from '#shared/wire/mcp-headers';
import { isTraffic, textPayload, type Traffic, type WireRecord } from '../records';
import type { Vault } from './vault';

/** Gives the mask of a session id. Only what leaves the data folder has one. */
export type HideSessionId = (id: string) => string;

/** What a client sends unasked, and which therefore is none of the person's settings. */
const ORDINARY_HEADER =
  /^(?:accept.*|content-.*|host|connection|user-agent|origin|referer|last-event-id|if-.*|sec-.*|mcp-.*|baggage|idempotency-key|.*trace.*)$/i;
/** Most heads have only these, whose values need no look. */
const FIXED_HEADER =
  /^(?:accept|content-(?:type|length)|host|connection|date|mcp-(?:protocol-version|method|session-id))$/i;
const SESSION_PARAMETER = /(?<=[?&]session_?id=)[^&\s"\\]+/gi;
const KEY_LINE = /(?<=^|\s)[A-Za-z\d+/]{4,200}={0,2}(?=\s{0,9}$)/;
/** How zstd and gzip begin. */
const COMPRESSED = /^(?:\x28\xb5\x2f\xfd|\x1f\x8b\x08)/;

export const sourceOf = ({ purpose, direction }: Traffic): Source =>
  purpose ?? (direction === 'out' ? 'sent' : 'received');

/** Masks the records of one connection. */
export class RecordMasker {
  readonly #secretHeaders: ReadonlySet<string>;
  /** What passes between Wirelens and an authorization server is not the MCP server's to be given. */
  readonly #unowned: Vault;
  /** A private key that is printed arrives a line at a time. */
  #inKey = false;

  constructor(
    readonly vault: Vault,
    target?: Target,
    private readonly hideSessionId?: HideSessionId,
  ) {
    const marked = target?.kind === 'url' ? target.headers.filter(({ secret }) => secret) : [];
    this.#secretHeaders = new Set(marked.map(({ name }) => name.toLowerCase()));
    this.#unowned = vault.forServer(undefined);
  }

  #url(url: string, vault: Vault): string {
    return vault.masked(this.hideSessionId ? url.replace(SESSION_PARAMETER, this.hideSessionId) : url, {
      source: 'auth',
    });
  }

  header(name: string, value: string, direction: Traffic['direction'], vault = this.vault): string {
    const lowerName = name.toLowerCase();
    if (lowerName === 'mcp-session-id' && this.hideSessionId) return this.hideSessionId(value);
    const secret = this.#secretHeaders.has(lowerName);
    if (!secret && FIXED_HEADER.test(name)) return value;
    if (lowerName === 'location') return this.#url(value, vault);
    const source = direction === 'out' && !ORDINARY_HEADER.test(name) ? 'setting' : 'sent';
    const decoded = decodeHeaderValue(value);
    const masked = vault.masked(hideInSetting({ name, value: decoded ?? value, secret }, vault.notice, source));
    if (decoded === undefined) return masked;
    return masked === decoded ? value : vault.notice(name, decoded, { encoding: 'base64' });
  }

  #head(record: Traffic, vault: Vault): Traffic {
    const text = vault.masked(
      record.text
        .replace(/^[^\r\n]*/, (startLine) => this.#url(startLine, vault))
        .replace(
          /(?<=\n)([^:\r\n]+)(:[ \t]*)([^\r\n]+)/g,
          (_line, name: string, colon: string, value: string) =>
            name + colon + this.header(name, value, record.direction, vault),
        ),
    );
    const url = record.url && this.#url(record.url, vault);
    return text === record.text && url === record.url ? record : { ...record, url, text, head: undefined };
  }

  #keyLine(line: string): string {
    const match = this.#inKey ? KEY_LINE.exec(line) : undefined;
    if (match) return withMasks(line, false, [foundAt(match.index, 'private-key', match[0])], this.vault.notice);
    if (line.trim() !== '')
      this.#inKey = line.includes('-----BEGIN') && KEY_BEGINS.test(line) && !line.includes('-----END');
    return line;
  }

  #traffic(record: Traffic): Traffic {
    const vault = record.purpose === 'auth' ? this.#unowned : this.vault;
    if (record.type === 'head') return this.#head(record, vault);
    // Nothing can be seen in it, so none of it can be vouched for.
    if (record.form === 'bytes' && COMPRESSED.test(record.text))
      return { ...record, form: 'text', text: maskOf('compressed-body') };
    let { text, before, after } = record;
    const isJson = record.form === 'json';
    if (record.type === 'sse') {
      if (!isJson && /^event: ?endpoint/m.test(text))
        text = text.replace(/(?<=^data: ?)\S+/m, (url) => this.#url(url, vault));
      before &&= vault.mask(before);
      after &&= vault.mask(after);
    } else if (!isJson && record.direction === 'in') text = this.#keyLine(text);
    text = vault.masked(text, { isJson, source: sourceOf(record) });
    if (text === record.text && before === record.before && after === record.after) return record;
    return { ...record, text, before, after, sse: undefined, value: isJson ? tryParse(text) : undefined };
  }

  #rewritten({ original = '', ...record }: Traffic): Traffic {
    const before = this.#traffic({ ...record, ...textPayload(original), head: undefined, sse: undefined });
    return { ...this.#traffic(record), original: before.text };
  }

  /** The record as it may be stored: the same object when it holds no secret. A `connection` record comes masked. */
  record(record: WireRecord): WireRecord {
    if (isTraffic(record)) return record.original === undefined ? this.#traffic(record) : this.#rewritten(record);
    if (record.type === 'connection' || record.type === 'state' || record.message === undefined) return record;
    const message = this.vault.mask(record.message);
    return message === record.message ? record : { ...record, message };
  }
}
