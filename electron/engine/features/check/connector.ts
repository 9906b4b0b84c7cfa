import type { ServerConfig } from '#shared/servers/config';
import { connect, type Connection, type ReadyServer } from '../../client/connect';
import type { Handshake } from '../../client/negotiate';
import type { Recorder } from '../../recording/recorder';

const OPENING_WAIT_MS = 15_000;
const PROBE_WAIT_MS = 5000;
/** The probes set these themselves, and a session that the person names is not theirs to end. */
const PROTOCOL_HEADERS = /^mcp-(?:session-id|protocol-version|method|name)$/i;

export interface CheckTarget {
  server: ReadyServer;
  signal: AbortSignal;
  /** That of a page that should be able to use the server. */
  pageOrigin?: string;
  /** Replaces the short waits of a check. */
  waitMs?: number;
}

/** Opens the connections of a check. Only one is open at a time, since a command may not bear running twice. */
export class Connector {
  /** The recorders of the connections that count: the first, and each other one that opened. */
  readonly recorders: Recorder[] = [];
  #current: Connection | undefined;
  #target: ServerConfig['target'];

  constructor(private readonly check: CheckTarget) {
    const { target } = check.server.config;
    this.#target =
      target.kind === 'url'
        ? { ...target, headers: target.headers.filter(({ name }) => !PROTOCOL_HEADERS.test(name)) }
        : target;
    check.signal.addEventListener('abort', () => void this.hangUp());
  }

  get signal(): AbortSignal {
    return this.check.signal;
  }

  #waits(mostMs: number): { timeoutMs: number; maxTimeoutMs: number } {
    const ms = this.check.waitMs ?? Math.min(mostMs, this.check.server.config.options.timeoutMs);
    return { timeoutMs: ms, maxTimeoutMs: ms };
  }

  /** Without a `handshake`, it negotiates as any connection does. */
  async dial(handshake?: Handshake): Promise<Connection> {
    await this.hangUp();
    this.signal.throwIfAborted();
    const { server } = this.check;
    const { config } = server;
    const options = {
      ...config.options,
      ...this.#waits(OPENING_WAIT_MS),
      capabilities: [],
      logLevel: undefined,
      reconnectAttempts: 0,
    };
    const connection = connect(
      { ...server, config: { ...config, target: this.#target, options } },
      { origin: 'check', handshake },
    );
    this.#current = connection;
    const isFirst = this.recorders.length === 0;
    if (isFirst) this.recorders.push(connection.recorder);
    await connection.opened;
    if (!isFirst) this.recorders.push(connection.recorder);
    Object.assign(options, this.#waits(PROBE_WAIT_MS));
    if (this.#target.kind === 'url')
      this.#target = { ...this.#target, transport: connection.transport?.kind === 'sse' ? 'sse' : 'http' };
    return connection;
  }

  async hangUp(): Promise<void> {
    await this.#current?.close({ endSession: true });
  }
}
