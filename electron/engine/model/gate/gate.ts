// The one way out of the data folder, for files, the clipboard and mocks.
import { tryParse } from '#shared/json/value';
import { hideInSetting, hideInTarget } from '#shared/secrets/settings';
import { settingsOf, type ServerConfig, type Setting, type Target } from '#shared/servers/config';
import { describeTarget } from '#shared/servers/describe';
import { headerValue } from '#shared/wire/http-head';
import type { Work } from '#shared/work';
import { decodeRecord, encodeRecord } from '../../recording/codec';
import type { Secrets } from '../../recording/masking/config';
import { RecordMasker, type HideSessionId } from '../../recording/masking/mask-record';
import { fillKnownMasks, Vault } from '../../recording/masking/vault';
import { isTraffic, type WireRecord } from '../../recording/records';
import type { Log } from '../log';
import { headIn, partOf } from '../payloads';

const SESSION_PLACE = /(?<=^mcp-session-id: ?|[?&]session_?id=)[^\s&"\\]+/gim;
/** These are masked by their place, which the test of a payload does not see. */
const NEEDS_A_LOOK = /"type":"(?:connection|head|sse|state|event|stderr)"|"base64":"|"(?:purpose|original)":/;

/** What is known of a server besides the recording. */
export interface KnownServer {
  /** Its settings wherever they are kept, for the marks that they have gained since it connected. */
  configs: ServerConfig[];
  secrets: Secrets;
}

export interface GateOptions {
  /** By id. */
  servers?: ReadonlyMap<string, KnownServer>;
  /** Without it, session ids are numbered. */
  sessionIdHider?: (sessionIds: Vault) => HideSessionId;
}

/** `target` with every lock that `others` have. */
function withLocks(target: Target, others: Target[]): Target {
  const locked = new Set(others.flatMap(settingsOf).flatMap(({ name, secret }) => (secret ? name.toLowerCase() : [])));
  const lock = (settings: Setting[]) =>
    settings.map((setting) => (locked.has(setting.name.toLowerCase()) ? { ...setting, secret: true } : setting));
  if (target.kind === 'demo') return target;
  if (target.kind === 'url') return { ...target, headers: lock(target.headers) };
  if (target.kind === 'module') return { ...target, env: lock(target.env) };
  const positions = others.flatMap((other) =>
    other.kind === 'stdio' && other.args.length === target.args.length ? other.secretArgs : [],
  );
  return { ...target, env: lock(target.env), secretArgs: [...new Set([...target.secretArgs, ...positions])] };
}

/** Masks by all that is known now, whatever was known when a record was written. It serves one piece of work. */
export class Gate {
  readonly #sessionIds = new Vault();
  readonly #hideSessionId: HideSessionId;
  readonly #maskers = new Map<number, RecordMasker>();
  /** By server id, each different set of locks that it has had. */
  readonly #locked = new Map<string, Map<string, Target>>();
  readonly #servers: ReadonlyMap<string, KnownServer>;
  readonly #distinctServers: ServerConfig[];

  constructor(
    readonly log: Log,
    readonly vault: Vault,
    { servers = new Map(), sessionIdHider }: GateOptions = {},
  ) {
    this.#servers = servers;
    this.#hideSessionId = sessionIdHider?.(this.#sessionIds) ?? ((id) => this.#sessionIds.keep('session-id', id));
    this.#distinctServers = [
      ...new Map(log.index.conversations.map(({ server }) => [JSON.stringify(server), server])).values(),
    ];
    const kept = [...servers.values()].flatMap(({ configs }) => configs);
    for (const { id, target } of [...this.#distinctServers, ...kept]) {
      const locks = JSON.stringify([
        settingsOf(target).map(({ name, secret }) => secret && name),
        target.kind === 'stdio' && target.secretArgs,
      ]);
      this.#locked.set(id, (this.#locked.get(id) ?? new Map<string, Target>()).set(locks, target));
    }
    this.#learnSessionIds();
  }

  #learnSessionIds(): void {
    const { log } = this;
    const { rows, conversations } = log.index;
    for (const { sessionId } of conversations) if (sessionId) this.#hideSessionId(sessionId);
    const [initialize, endpoint] = ['initialize', 'endpoint'].map((word) => rows.words.find(word));
    for (let row = 1; row <= rows.count; row++) {
      const method = rows.method.get(row);
      if (method === initialize) {
        const id = headerValue(headIn(log, row, 'responseHead')?.headers ?? [], 'mcp-session-id');
        if (id) this.#hideSessionId(id);
      } else if (method === endpoint) {
        for (const id of partOf(log, row, 'message')?.text.match(SESSION_PLACE) ?? []) this.#hideSessionId(id);
      }
    }
  }

  #lockedTarget({ id, target }: ServerConfig): Target {
    return withLocks(target, [...(this.#locked.get(id)?.values() ?? [])]);
  }

  /** The value behind a mask in a server's settings, where two servers may use one name. */
  settingValue({ id }: ServerConfig, name: string): string | undefined {
    const secrets = this.#servers.get(id)?.secrets ?? {};
    return Object.hasOwn(secrets, name) ? secrets[name] : this.vault.reveal(name);
  }

  server(config: ServerConfig): ServerConfig {
    const { vault } = this;
    const plain = (name: string) => {
      const value = this.settingValue(config, name);
      return value !== undefined && vault.table.isPlain(name, value) ? value : undefined;
    };
    const masked = JSON.stringify({ ...config, target: hideInTarget(this.#lockedTarget(config), vault.keep) });
    const json = { isJson: true };
    const passed = vault.masked(fillKnownMasks(masked, plain, true), json);
    return JSON.parse(this.#sessionIds.masked(passed, json)) as ServerConfig;
  }

  #maskerOf(connection: number): RecordMasker {
    let masker = this.#maskers.get(connection);
    if (!masker) {
      const server = this.log.index.conversation(connection)?.server;
      masker = new RecordMasker(this.vault, server && this.#lockedTarget(server), this.#hideSessionId);
      this.#maskers.set(connection, masker);
    }
    return masker;
  }

  /** `record` with `change` applied to each of its texts, or the same object if that changes none. */
  #changed(record: WireRecord, change: (text: string, isJson: boolean) => string): WireRecord {
    if (!isTraffic(record))
      return 'message' in record && record.message ? { ...record, message: change(record.message, false) } : record;
    const text = change(record.text, record.form === 'json');
    const parts = [record.url, record.before, record.after, record.original];
    const changed = parts.map((part) => part && change(part, false));
    if (text === record.text && changed.every((part, at) => part === parts[at])) return record;
    const [url, before, after, original] = changed;
    return { ...record, text, url, before, after, original, value: undefined, sse: undefined, head: undefined };
  }

  /** The line that says what was started repeats the arguments, of which one may have been locked since. */
  #withLockedCommand(text: string, server: ServerConfig): string {
    const command = describeTarget(server.target);
    return text.includes(command) ? text.replaceAll(command, () => describeTarget(this.server(server).target)) : text;
  }

  /** A lock on a plain word holds only at its own place, which a text shows by what stands round it. */
  #withLocks(text: string): string {
    return this.#distinctServers.reduce((all, server) => {
      const target = this.#lockedTarget(server);
      if (target.kind !== 'url') return this.#withLockedCommand(all, server);
      const locked = target.headers.filter(({ secret }) => secret).map(({ name }) => name.toLowerCase());
      return all.replace(/^([\w-]+)(: *)(.+)/gm, (line, name: string, colon: string, value: string) =>
        locked.includes(name.toLowerCase())
          ? name + colon + hideInSetting({ name, value, secret: true }, this.vault.keep)
          : line,
      );
    }, text);
  }

  record(stored: WireRecord): WireRecord {
    if (stored.type === 'connection') return { ...stored, server: this.server(stored.server) };
    const { vault } = this;
    let record: WireRecord = stored;
    const started =
      stored.type === 'event' && stored.event === 'start' && this.log.index.conversation(stored.connection);
    if (started) record = this.#changed(record, (text) => this.#withLockedCommand(text, started.server));
    if (vault.table.hasPlain) record = this.#changed(record, (text, isJson) => vault.restore(text, isJson));
    record = this.#maskerOf(record.connection).record(record);
    if (this.#sessionIds.table.known.isEmpty) return record;
    return this.#changed(record, (text, isJson) => this.#sessionIds.masked(text, { isJson }));
  }

  /** For text that the window shows: a payload, a head, or a part of either. */
  text(text: string): string {
    const isJson = /^\s*["{[]/.test(text) && tryParse(text) !== undefined;
    const restored = this.vault.restore(
      isJson ? text : this.#withLocks(text).replace(SESSION_PLACE, this.#hideSessionId),
      isJson,
    );
    return this.#sessionIds.masked(this.vault.masked(restored, { isJson, source: 'received' }), { isJson });
  }

  /** False for most lines of the file that would pass unchanged, and never for one that would not. */
  mayChange(lines: string): boolean {
    return NEEDS_A_LOOK.test(lines) || this.vault.mayChange(lines, 'received') || this.#sessionIds.mayChange(lines);
  }

  /** Whole lines of the file, as they may leave. */
  lines(lines: string): string {
    if (!this.mayChange(lines)) return lines;
    const passed = lines.split('\n').map((line) => {
      if (!this.mayChange(line)) return line;
      const record = decodeRecord(line);
      if (!record || record.type === 'state') return this.text(line);
      const masked = this.record(record);
      return masked === record ? line : encodeRecord(masked);
    });
    return passed.join('\n');
  }

  /**
   * Passes the file from the byte `from` on, and returns how far it got. A secret that one row gives away is thereby
   * masked in the rows before it, also where an earlier release recorded them.
   */
  *learning(from: number): Work<number> {
    const { file, offset, length, count } = this.log.recording;
    for (const server of this.#distinctServers) this.server(server);
    // The last line of a file that is being written may not be whole yet.
    const end = offset.get(count) + length.get(count);
    let done = from;
    for (const lines of file?.slices(from) ?? []) {
      this.lines(lines);
      yield Math.min(1, (done += lines.length) / end);
    }
    return Math.max(from, end);
  }
}
