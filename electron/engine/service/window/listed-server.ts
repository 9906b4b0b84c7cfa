import type { CallRequest } from '#shared/api/calls';
import type { Failure, ServerStatus } from '#shared/api/servers';
import { errorMessage } from '#shared/format';
import { limits } from '#shared/limits';
import { maskNamesIn } from '#shared/secrets/masks';
import type { ServerConfig, ServerOptions } from '#shared/servers/config';
import { connect, type Connection, type ReadyServer } from '../../client/connect';
import { foreignSession, freshStartNote, isResumable, lastOpened, recordedSession } from '../../client/resume';
import { splitSecrets, type Secrets } from '../../recording/masking/config';
import { connectsAlike, isSame } from '../../storage/library/edits';
import { approve, prepare, reviewOf } from '../../storage/library/prepare';
import { checkWhole, savedServers, standsFor, type StoredServer } from '../../storage/library/saved-servers';
import { loadSecrets, storeSecrets } from '../../storage/library/secret-store';
import { FailureError, failureOf } from '../../system/failure';
import { pause } from '../../system/waiting';
import type { Server } from '../session/session';
import { Answers } from './answers';
import { awaitReturn } from './await-return';
import { ServerSync } from './server-sync';
import type { WindowSession } from './session';
import { sourcePaths, watchSources } from './source-watcher';

interface Intent {
  /** Continue the last session, if the server may still hold it. */
  resume?: boolean;
  /** Join this session. */
  sessionId?: string;
  /** Why Wirelens connects unasked, for the log. */
  reason?: string;
  /** The paths to go on watching. A build may have removed what they were derived from. */
  watched?: string[];
}

/** A server in the window's list, through all of its connections. The settings of a saved one follow its file. */
export class ListedServer implements Server {
  /** With its secrets masked and its variables unfilled. */
  config: ServerConfig;
  secrets: Secrets = {};
  /** The secrets that came from its variables, which are stored nowhere. */
  fromVariables: Secrets = {};
  /** As its session holds it. An earlier release left values there that are masked now, and are stored nowhere else yet. */
  stored: ServerConfig | undefined;
  status: ServerStatus = { state: 'disconnected' };
  /** The subscribed URIs, with how often each was updated. */
  readonly subscriptions = new Map<string, number>();
  sync: ServerSync | undefined;
  lastCall: CallRequest | undefined;
  answers = new Answers();
  /** The number of the connection whose lists the change marks start from. */
  marksSince: number | undefined;
  /** Its last session was begun on other settings, and is not resumed. */
  startsAnew = false;
  /** Set while it is a saved server: the version of the stored secrets that `secrets` belongs to. */
  #saved: { secretsVersion?: string } | undefined;
  #intent: Intent = {};
  /** Aborted when the current attempt or connection is no longer wanted. */
  #wanted = new AbortController();
  #watching = new AbortController();

  constructor(
    config: ServerConfig,
    private readonly host: WindowSession,
    known?: Secrets,
  ) {
    ({ config: this.config, secrets: this.secrets } = splitSecrets(config, known));
  }

  get isSaved(): boolean {
    return this.#saved !== undefined;
  }

  /** For settings that the session alone holds, and for changing between those and the saved server's. */
  configure(typed: ServerConfig): Promise<void> {
    const isOther = !typed.fromRecording !== !this.config.fromRecording;
    const { config, secrets } = splitSecrets(typed, isOther ? {} : this.secrets);
    const reopens = isOther || !connectsAlike(config, this.config) || !isSame(secrets, this.secrets);
    if (isOther) this.answers = new Answers();
    this.#saved = undefined;
    const taken = this.#take(config, secrets, reopens);
    this.host.onConfigChange();
    return taken;
  }

  /** Takes over what has changed in the saved server. `edited` says that the person has just done that here. */
  async follow(edited = false): Promise<void> {
    let saved: StoredServer | undefined;
    try {
      saved = savedServers.read(this.config.id);
      if (saved && !standsFor(this.config, saved)) saved = undefined;
    } catch {
      // The sidebar names a damaged file, and connecting fails on it.
      return;
    }
    if (saved) this.host.watchSaved();
    else this.#saved = undefined;
    if (!saved || saved.changing) return;
    const before = this.#saved;
    const { config, secrets } = splitSecrets(saved.config);
    const reopens = !connectsAlike(config, this.config) || (!!before && before.secretsVersion !== saved.secretsVersion);
    this.#saved = { secretsVersion: saved.secretsVersion };
    const inUse = this.status.state !== 'disconnected';
    if (reopens || (!before && !inUse)) this.secrets = secrets;
    if (!reopens && isSame(config, this.config)) return;
    const failure = {
      message: `The saved settings of ${config.name} have changed, so the earlier ones are no longer used.`,
      hint: 'Connect again to use the new ones.',
    };
    const unasked = reopens && !edited;
    if (unasked && this.sync?.connection.isOpen) this.sync.connection.recorder.note(failure.message);
    // They were typed for the earlier settings.
    if (unasked) this.answers = new Answers();
    const taken = this.#take(config, this.secrets, reopens);
    if (unasked && inUse) this.#setStatus({ state: 'failed', failure });
    if (!this.host.store.following) this.host.onConfigChange();
    await taken;
  }

  /** No connection outlives the settings that it was opened on. Other changes reach the open one. */
  async #take(config: ServerConfig, secrets: Secrets, reopens: boolean): Promise<void> {
    const before = { ...this.config.options };
    const { options } = config;
    Object.assign(this, { config, secrets, stored: undefined });
    this.host.onChange();
    if (reopens) {
      this.startsAnew = true;
      this.#intent = {};
      return void this.disconnect();
    }
    const { sync } = this;
    if (!sync || this.#wanted.signal.aborted) return;
    Object.assign(sync.connection.config.options, { logLevel: undefined }, options);
    const changed = (key: keyof ServerOptions) => !isSame(before[key], options[key]);
    if (changed('logLevel') && sync.connection.isOpen && sync.connection.capabilities.logging)
      void sync.connection.sendLogLevel();
    if (changed('roots')) void sync.announceRoots();
    if (changed('watch') || changed('watchPaths')) await this.#watch(sourcePaths(sync.connection.config));
  }

  /** Changes options that need no new connection, and no others. The caller tells the server. */
  setOptions(options: Partial<ServerOptions>): void {
    void this.follow();
    const withOptions = (config: ServerConfig) => ({ ...config, options: { ...config.options, ...options } });
    const saved = this.isSaved && savedServers.read(this.config.id);
    if (saved) savedServers.write(this.config.id, { ...saved, config: withOptions(saved.config) });
    if (this.sync) Object.assign(this.sync.connection.config.options, options);
    this.config = withOptions(this.config);
    this.stored &&= withOptions(this.stored);
    this.host.onConfigChange();
  }

  #setStatus(status: ServerStatus): void {
    this.status = status;
    this.host.onChange();
  }

  /** Throws if the server is not connected. */
  get live(): ServerSync {
    const wasOpen = this.sync?.connection.isOpen;
    // Word of a change may not have come yet.
    if (this.isSaved) void this.follow();
    if (this.sync?.connection.isOpen) return this.sync;
    if (wasOpen && this.status.state === 'failed') throw new FailureError(this.status.failure);
    throw new FailureError({ message: `${this.config.name} is not connected. Connect, then try again.` });
  }

  get connection(): Connection {
    return this.live.connection;
  }

  expectSettled(): void {
    const unknown = `The present tools of ${this.config.name} are not known`;
    if (this.status.state === 'failed') throw new Error(`${unknown}. ${this.status.failure.message}`);
    if (this.status.state === 'connecting' || this.status.state === 'asking')
      throw new Error(`${unknown} until it has connected.`);
  }

  /** It connects first, since that is where the person is asked for values and signs in. */
  async ready(): ReturnType<Server['ready']> {
    if (this.status.state !== 'connected') await this.connect();
    if (this.status.state === 'failed') throw new FailureError(this.status.failure);
    const { config, closing } = this.connection;
    return { server: this.readyAs(config), gone: closing };
  }

  /** `config` has everything filled in. */
  readyAs(config: ServerConfig): ReadyServer {
    return { config, shown: this.config, sink: this.host };
  }

  proceed(answers: Record<string, string>): Promise<void> {
    void this.follow();
    if (this.status.state !== 'asking') return Promise.resolve();
    if (this.status.review) approve(this.config);
    this.answers.take(this.status.needs, answers);
    return this.connect(this.#intent);
  }

  async retype(): Promise<void> {
    const needs = this.answers.again(this.config, this.host.vault.mask);
    if (needs.length === 0) return;
    const closed = this.disconnect();
    this.#intent = {};
    this.#setStatus({ state: 'asking', needs });
    await closed;
  }

  async connect(intent: Intent = {}): Promise<void> {
    const closed = this.disconnect();
    void this.follow();
    if (this.startsAnew) intent = { ...intent, resume: false };
    const { signal } = (this.#wanted = new AbortController());
    this.#intent = intent;
    this.#setStatus({ state: 'connecting' });
    try {
      this.#checkRoom();
      if (intent.watched) await this.#watch(intent.watched);
      const config = await this.#prepare(signal);
      await closed;
      if (!config || signal.aborted) return;
      if (!intent.watched) await this.#watch(sourcePaths(config));
      await this.#open(config, intent, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#setStatus({ state: 'failed', failure: failureOf(error) });
    }
  }

  #checkRoom(): void {
    const busy = [...this.host.servers.values()].filter(({ status }) => status.state.startsWith('connect'));
    if (busy.length <= limits.connections) return;
    throw new FailureError({
      message: `${limits.connections} servers are connected, which is the limit.`,
      hint: 'Disconnect one, then try again.',
    });
  }

  /** The settings with everything filled in, or `undefined` while the person has to be asked. */
  async #prepare(signal: AbortSignal): Promise<ServerConfig | undefined> {
    const { config } = this;
    const lacks = maskNamesIn(JSON.stringify(config)).some((name) => !Object.hasOwn(this.secrets, name));
    const stored = lacks && this.#ownsStore() ? await loadSecrets(config.id) : {};
    // Had the saved server changed meanwhile, these would be the secrets of other settings.
    void this.follow();
    if (signal.aborted) return undefined;
    if (!config.fromRecording) checkWhole(savedServers.read(config.id));
    if (lacks) this.secrets = splitSecrets(config, { ...stored, ...this.secrets }).secrets;
    const review = reviewOf(config, this.secrets);
    const prepared = prepare(config, this.secrets, this.answers.values);
    if (review || !prepared.ready) {
      this.#setStatus({ state: 'asking', review, needs: prepared.ready ? [] : prepared.needs });
      return undefined;
    }
    approve(config);
    this.secrets = prepared.secrets;
    this.fromVariables = prepared.hidden;
    this.host.secrets.adopt(prepared.config, { ...prepared.secrets, ...prepared.hidden });
    await Promise.all([this.host.store.makeWritable(), this.#storeSecrets()]);
    this.host.vault.table.onSought();
    return prepared.config;
  }

  /** The secrets under a saved server's id are for that server alone. */
  #ownsStore(): boolean {
    return !this.config.fromRecording || !savedServers.read(this.config.id);
  }

  /** Adds to what is stored, which other sessions may need. A saved server's are replaced only together with its settings. */
  async #storeSecrets(): Promise<void> {
    const { id, name } = this.config;
    try {
      const { secrets, isSaved } = this;
      if (Object.keys(secrets).length === 0 || !this.#ownsStore()) return;
      const stored = await loadSecrets(id);
      if (!isSaved) await storeSecrets(id, { ...stored, ...secrets });
      else if (Object.keys(secrets).some((one) => !Object.hasOwn(stored, one)))
        await storeSecrets(id, { ...secrets, ...stored });
    } catch (error) {
      // The connection needs no store.
      this.host.store.problem = `The secrets of ${name} are not stored, so a restart will ask for them. ${errorMessage(error)}`;
    }
  }

  async #open(config: ServerConfig, { resume, sessionId, reason }: Intent, signal: AbortSignal): Promise<void> {
    if (this.isSaved) void this.follow();
    if (signal.aborted) return;
    const { log } = this.host;
    const earlier = resume || config.target.kind !== 'url' ? this.#lastOpened : undefined;
    const resumed = config.target.kind === 'url' && isResumable(earlier) ? earlier : undefined;
    const joined = sessionId === undefined ? undefined : foreignSession(sessionId.trim(), config.options);
    const session = joined ?? (resumed && recordedSession(log, resumed));
    this.marksSince ??= log.lastConnection;
    const server = { ...this.readyAs(config), attendant: () => this.host.onChange() };
    const connection = connect(server, {
      resume: session,
      notes: [reason, earlier && freshStartNote(earlier, config)],
      ask: (question, withdrawn) => this.host.questions.ask(config.id, question, withdrawn),
      onNotification: ({ value }) => sync.notice(value),
      onOffer: ({ failure }) => {
        if (!signal.aborted) this.#setStatus({ state: 'connecting', offer: failure });
        return 'wait';
      },
      onLost: (failure) => void this.#recover(failure, connection, signal),
    });
    const sync = new ServerSync(connection, this.subscriptions, this.host.onChange);
    this.sync = sync;
    await connection.opened;
    if (signal.aborted || !connection.isOpen) return;
    this.startsAnew = false;
    this.#setStatus({ state: 'connected' });
    await sync.start();
  }

  async #watch(paths: string[]): Promise<void> {
    this.#watching.abort();
    this.#watching = new AbortController();
    if (paths.length === 0) return;
    const signal = AbortSignal.any([this.#wanted.signal, this.#watching.signal]);
    await watchSources(paths, signal, (path) => void this.#restartFor(path, paths));
  }

  async #restartFor(path: string, watched: string[]): Promise<void> {
    // Settings that the person has not seen are not started by a change of a source file.
    void this.follow();
    if (this.#wanted.signal.aborted) return;
    const connected = this.connect({ reason: `${path} changed, so the server is restarted.`, watched });
    const { signal } = this.#wanted;
    await connected;
    const repeat = this.config.options.repeatLastCall && this.status.state === 'connected' && !signal.aborted;
    try {
      if (repeat && this.lastCall) await this.host.call(this.lastCall);
    } catch {
      // The server has gone again, which its status shows.
    }
  }

  /** Goes back to an HTTP server when it returns, and reopens an HTTP+SSE stream a few times. No call is repeated. */
  async #recover(lost: Failure, { config }: Connection, signal: AbortSignal): Promise<void> {
    const { target, options } = config;
    let failure = lost;
    let wentAway = false;
    for (let attempts = 0; target.kind === 'url' && !signal.aborted; attempts++) {
      if (failure.cause === 'signed-out') break;
      const gone = failure.cause === 'gone';
      // A server that went away has usually forgotten its sessions, and a new one is what the person wants then.
      const forgot = failure.cause === 'session-lost';
      if (forgot ? !wentAway : attempts >= options.reconnectAttempts && !(gone && options.reconnectAttempts > 0)) break;
      wentAway ||= gone;
      this.#setStatus({ state: 'failed', failure, retrying: true });
      if (!forgot) await (gone ? awaitReturn(new URL(target.url), signal) : pause(options.reconnectIntervalMs, signal));
      try {
        const reason = forgot
          ? 'A new session is started, since the server has forgotten the old one.'
          : `Reconnecting. ${failure.message}`;
        return await this.#open(config, { resume: !forgot, reason }, signal);
      } catch (error) {
        failure = failureOf(error);
      }
    }
    if (!signal.aborted) this.#setStatus({ state: 'failed', failure });
  }

  async disconnect({ endSession = false } = {}): Promise<void> {
    this.#wanted.abort();
    this.#setStatus({ state: 'disconnected' });
    await this.sync?.connection.close({ endSession });
  }

  get #lastOpened() {
    return lastOpened(this.host.log.index.connectionsTo(this.config.id));
  }

  get isResumable(): boolean {
    return !this.startsAnew && isResumable(this.#lastOpened);
  }

  async endSession(): Promise<void> {
    void this.follow();
    if (this.status.state !== 'connected' && this.isResumable) await this.connect({ resume: true });
    if (this.status.state === 'connected') await this.disconnect({ endSession: true });
  }
}
