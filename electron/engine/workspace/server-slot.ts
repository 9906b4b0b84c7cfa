import type { Failure, ServerStatus } from '#shared/api/servers';
import type { ServerConfig, ServerOptions } from '#shared/servers/config';
import { FailureError, failureOf } from '../failure';
import { Connection } from '../protocol/connection';
import { Tape, type Recorder } from '../recording/tape';
import { joinSecrets, splitSecrets, type Secrets } from '../secrets/config';
import { pause } from '../waiting';
import { Mirror } from './mirror';
import type { Questions } from './questions';

/** A server in the window's list, through all of its connections. */
export class ServerSlot {
  /** With its secrets masked. */
  config: ServerConfig;
  secrets: Secrets = {};
  status: ServerStatus = { state: 'disconnected' };
  /** The subscribed URIs, with how often each was updated. */
  readonly subscriptions = new Map<string, number>();
  mirror: Mirror | undefined;
  /** Aborted when the current attempt or connection is no longer wanted. */
  #wanted = new AbortController();

  constructor(
    config: ServerConfig,
    private readonly host: Recorder & { questions: Questions; onChange: () => void },
  ) {
    this.config = config;
    this.configure(config);
  }

  configure(config: ServerConfig): void {
    ({ config: this.config, secrets: this.secrets } = splitSecrets(config, this.secrets));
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

  /** Changes options that need no new connection. */
  setOptions(options: Partial<ServerOptions>): void {
    this.config = { ...this.config, options: { ...this.config.options, ...options } };
    if (this.mirror) Object.assign(this.mirror.connection.config.options, options);
    this.host.onChange();
  }

  async connect(): Promise<void> {
    const closed = this.disconnect();
    const { signal } = (this.#wanted = new AbortController());
    this.#setStatus({ state: 'connecting' });
    await closed;
    const failure = await this.#open(signal);
    if (failure && !signal.aborted) this.#setStatus({ state: 'failed', failure });
  }

  async #open(signal: AbortSignal): Promise<Failure | undefined> {
    if (signal.aborted) return undefined;
    try {
      const config = joinSecrets(this.config, this.secrets);
      const connection = new Connection(config, new Tape(this.host, config), {
        ask: (question, withdrawn) => this.host.questions.ask(config.id, question, withdrawn),
        onNotification: ({ value }) => mirror.notice(value),
        onLost: (failure) => void this.#recover(failure, connection, signal),
      });
      const mirror = new Mirror(connection, this.subscriptions, this.host.onChange);
      this.mirror = mirror;
      await connection.open();
      if (signal.aborted || !connection.isOpen) return undefined;
      this.#setStatus({ state: 'connected' });
      await mirror.start();
      return undefined;
    } catch (error) {
      return failureOf(error);
    }
  }

  /** An HTTP+SSE stream that drops is opened again. That begins a new session, so the handshake is repeated. */
  async #recover(lost: Failure, connection: Connection, signal: AbortSignal): Promise<void> {
    const { reconnectAttempts, reconnectIntervalMs } = this.config.options;
    let failure: Failure | undefined = lost;
    const attempts = this.config.target.kind === 'url' ? reconnectAttempts : 0;
    for (let attempt = 1; failure && attempt <= attempts && !signal.aborted; attempt++) {
      this.#setStatus({ state: 'connecting' });
      connection.tape.note(`${failure.message} Reconnecting, attempt ${attempt} of ${attempts}.`);
      await pause(reconnectIntervalMs, signal);
      failure = await this.#open(signal);
    }
    if (failure && !signal.aborted) this.#setStatus({ state: 'failed', failure });
  }

  async disconnect(): Promise<void> {
    this.#wanted.abort();
    this.#setStatus({ state: 'disconnected' });
    await this.mirror?.connection.close({ endSession: true });
  }
}
