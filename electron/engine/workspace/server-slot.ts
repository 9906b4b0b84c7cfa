import type { Failure, ServerStatus } from '#shared/api/servers';
import { dig } from '#shared/json/value';
import type { ServerConfig } from '#shared/servers/config';
import { LIST_KINDS, LISTS, type ListKind } from '#shared/wire/lists';
import { FailureError, failureOf } from '../failure';
import { Connection } from '../protocol/connection';
import { Tape, type Recorder } from '../recording/tape';
import { joinSecrets, splitSecrets, type Secrets } from '../secrets/config';
import { StreamableHttp } from '../transports/streamable-http';
import { pause } from '../waiting';

/** A server in the window's list, through all of its connections. */
export class ServerSlot {
  /** With its secrets masked. */
  config: ServerConfig;
  secrets: Secrets = {};
  status: ServerStatus = { state: 'disconnected' };
  /** Why a listing got no answer, which the recording's list does not tell. */
  listFailures: Partial<Record<ListKind, string>> = {};
  #connection: Connection | undefined;
  /** Aborted when the current attempt or connection is no longer wanted. */
  #wanted = new AbortController();

  constructor(
    config: ServerConfig,
    private readonly recorder: Recorder,
    private readonly onChange: () => void,
  ) {
    this.config = config;
    this.configure(config);
  }

  configure(config: ServerConfig): void {
    ({ config: this.config, secrets: this.secrets } = splitSecrets(config, this.secrets));
  }

  #setStatus(status: ServerStatus): void {
    this.status = status;
    this.onChange();
  }

  /** Throws if the server is not connected. */
  get connection(): Connection {
    if (this.#connection?.isOpen) return this.#connection;
    throw new FailureError({ message: `${this.config.name} is not connected. Connect, then try again.` });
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
      const connection = new Connection(config, new Tape(this.recorder, config), {
        onLost: (failure) => void this.#recover(failure, connection, signal),
      });
      this.#connection = connection;
      await connection.open();
      if (signal.aborted || !connection.isOpen) return undefined;
      this.#setStatus({ state: 'connected' });
      const { transport, channel } = connection;
      if (transport instanceof StreamableHttp && !channel.modern) void transport.listen();
      await this.refresh();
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

  async refresh(): Promise<void> {
    const { connection } = this;
    const declared = LIST_KINDS.filter((kind) => dig(connection.capabilities, LISTS[kind].capability));
    // Forgetting to declare tools is a common slip, and should not hide them.
    await Promise.all(
      (declared.length > 0 ? declared : (['tools'] as const)).map((kind) => this.#list(connection, kind)),
    );
  }

  async #list(connection: Connection, kind: ListKind): Promise<void> {
    const { problem } = await connection.list(kind);
    this.listFailures[kind] =
      problem?.reply.type === 'unanswered' && connection.isOpen
        ? connection.masked(problem.failure).message
        : undefined;
    this.onChange();
  }

  async disconnect(): Promise<void> {
    this.#wanted.abort();
    this.#setStatus({ state: 'disconnected' });
    await this.#connection?.close({ endSession: true });
  }
}
