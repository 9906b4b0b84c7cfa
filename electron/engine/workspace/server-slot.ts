import type { CallRequest } from '#shared/api/calls';
import type { Failure, ServerStatus } from '#shared/api/servers';
import { errorMessage } from '#shared/format';
import { limits } from '#shared/limits';
import { maskNamesIn } from '#shared/secrets/masks';
import type { ServerConfig, ServerOptions } from '#shared/servers/config';
import { FailureError, failureOf } from '../failure';
import { approve, prepare, reviewOf } from '../library/prepare';
import { loadSecrets, storeSecrets } from '../library/secret-store';
import { Connection } from '../protocol/connection';
import { foreignSession, freshStartNote, isResumable, lastOpened, recordedSession } from '../protocol/resume';
import { Tape, type Recorder } from '../recording/tape';
import { choicesOf } from '../secrets/choices';
import { keepSecrets, splitSecrets, type Secrets } from '../secrets/config';
import type { Session } from '../sessions/session';
import { pause } from '../waiting';
import { awaitReturn } from './await-return';
import { Mirror } from './mirror';
import type { Questions } from './questions';
import { watchSources } from './source-watcher';

export interface SlotHost extends Recorder {
  session: Session;
  servers: ReadonlyMap<string, ServerSlot>;
  questions: Questions;
  onChange: () => void;
  onConfigChange: () => void;
  call(request: CallRequest): Promise<unknown>;
}

interface Intent {
  /** Continue the last session, if the server may still hold it. */
  resume?: boolean;
  /** Join this session. */
  sessionId?: string;
  /** Why Wirelens connects unasked, for the log. */
  reason?: string;
}

/** A server in the window's list, through all of its connections. */
export class ServerSlot {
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
  mirror: Mirror | undefined;
  lastCall: CallRequest | undefined;
  /** Kept while the app runs, so that a restart does not ask again. */
  #answers: Record<string, string> = {};
  #intent: Intent = {};
  /** Aborted when the current attempt or connection is no longer wanted. */
  #wanted = new AbortController();

  constructor(
    config: ServerConfig,
    private readonly host: SlotHost,
  ) {
    ({ config: this.config, secrets: this.secrets } = splitSecrets(config));
  }

  configure(config: ServerConfig): void {
    ({ config: this.config, secrets: this.secrets } = splitSecrets(config, this.secrets));
    this.stored = undefined;
    this.host.onConfigChange();
  }

  /** Changes options that need no new connection. */
  setOptions(options: Partial<ServerOptions>): void {
    if (this.mirror) Object.assign(this.mirror.connection.config.options, options);
    this.configure({ ...this.config, options: { ...this.config.options, ...options } });
  }

  #setStatus(status: ServerStatus): void {
    this.status = status;
    this.host.onChange();
  }

  /** Throws if the server is not connected. */
  get live(): Mirror {
    if (this.mirror?.connection.isOpen) return this.mirror;
    throw new FailureError({ message: `${this.config.name} is not connected. Connect, then try again.` });
  }

  get connection(): Connection {
    return this.live.connection;
  }

  proceed(answers: Record<string, string>): Promise<void> {
    if (this.status.state !== 'asking') return Promise.resolve();
    approve(this.config);
    Object.assign(this.#answers, answers);
    return this.connect(this.#intent);
  }

  async connect(intent: Intent = {}): Promise<void> {
    const closed = this.disconnect();
    const { signal } = (this.#wanted = new AbortController());
    this.#intent = intent;
    this.#setStatus({ state: 'connecting' });
    try {
      this.#checkRoom();
      const config = await this.#prepare(signal);
      await closed;
      if (!config || signal.aborted) return;
      if (config.options.watch) await watchSources(config, signal, (path) => void this.#restartFor(path));
      await this.#open(config, intent, signal);
    } catch (error) {
      if (signal.aborted) return;
      // An answer may have been mistyped.
      this.#answers = {};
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
    if (maskNamesIn(JSON.stringify(config)).some((name) => !Object.hasOwn(this.secrets, name)))
      this.secrets = splitSecrets(config, { ...(await loadSecrets(config.id)), ...this.secrets }).secrets;
    const review = reviewOf(config, this.secrets);
    const prepared = prepare(config, this.secrets, this.#answers);
    if (signal.aborted) return undefined;
    if (review || !prepared.ready) {
      this.#setStatus({ state: 'asking', review, needs: prepared.ready ? [] : prepared.needs });
      return undefined;
    }
    approve(config);
    this.secrets = prepared.secrets;
    this.fromVariables = prepared.hidden;
    this.host.vault.table.adopt(choicesOf(config.id));
    keepSecrets(this.host.vault, prepared.config, { ...prepared.secrets, ...prepared.hidden });
    await Promise.all([this.host.session.makeWritable(), this.#storeSecrets()]);
    this.host.vault.table.onSought();
    return prepared.config;
  }

  /** Adds to what is stored, because an older session and a saved server can share an id and need different secrets. */
  async #storeSecrets(): Promise<void> {
    const { id, name } = this.config;
    try {
      if (Object.keys(this.secrets).length > 0) await storeSecrets(id, { ...(await loadSecrets(id)), ...this.secrets });
    } catch (error) {
      // The connection needs no store.
      this.host.session.problem = `The secrets of ${name} are not stored, so a restart will ask for them. ${errorMessage(error)}`;
    }
  }

  async #open(config: ServerConfig, { resume, sessionId, reason }: Intent, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const { recording } = this.host;
    const earlier = resume || config.target.kind !== 'url' ? lastOpened(recording, config.id) : undefined;
    const resumed =
      sessionId === undefined && config.target.kind === 'url' && isResumable(earlier) ? earlier : undefined;
    const session =
      sessionId === undefined
        ? resumed && recordedSession(recording, resumed)
        : foreignSession(sessionId.trim(), config.options);
    const tape = new Tape(this.host, config, { shown: this.config, resumes: resumed?.number });
    for (const note of [reason, earlier && freshStartNote(earlier, config)]) if (note) tape.note(note);
    const connection = new Connection(config, tape, {
      ask: (question, withdrawn) => this.host.questions.ask(config.id, question, withdrawn),
      onNotification: ({ value }) => mirror.notice(value),
      onLost: (failure) => void this.#recover(failure, connection, signal),
    });
    if (connection.auth) connection.auth.attendant = () => this.host.onChange();
    const mirror = new Mirror(connection, this.subscriptions, this.host.onChange);
    this.mirror = mirror;
    await connection.open(session);
    if (signal.aborted || !connection.isOpen) return;
    this.#setStatus({ state: 'connected' });
    await mirror.start();
  }

  async #restartFor(path: string): Promise<void> {
    await this.connect({ reason: `${path} changed, so the server is restarted.` });
    const repeat = this.config.options.repeatLastCall && this.status.state === 'connected';
    if (repeat && this.lastCall) await this.host.call(this.lastCall).catch(() => {});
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
    await this.mirror?.connection.close({ endSession });
  }

  async endSession(): Promise<void> {
    if (this.status.state !== 'connected' && isResumable(lastOpened(this.host.recording, this.config.id)))
      await this.connect({ resume: true });
    if (this.status.state === 'connected') await this.disconnect({ endSession: true });
  }
}
