import { errorMessage } from '#shared/format';
import type { ServerConfig } from '#shared/servers/config';
import type { Header } from '#shared/wire/http-head';
import { connect, type Connection, type ReadyServer } from '../../client/connect';
import { isServerRefusal } from '../../client/negotiate';
import { freshStartNote, isResumable, lastOpened, recordedSession, type ServerSession } from '../../client/resume';
import type { Conversation } from '../../model/index/conversation';
import type { Child } from '../../net/transports/child';
import type { Secrets } from '../../recording/masking/config';
import { sessionIdHider } from '../../recording/masking/session-ids';
import { choicesOf } from '../../storage/library/choices';
import { FailureError, failureOf, failureText } from '../../system/failure';
import type { Server, Session } from '../session/session';
import type { PreparedServer, Terminal } from './prepare';

/** These describe one message, so they are kept off the requests that open the connection. */
const MESSAGE_HEADER = /^mcp-(?:method|name|param-.+)$/i;

/** Nobody is there to answer a question, so the capabilities that bring one are not declared. */
function unattended({ options, ...config }: ServerConfig): ServerConfig {
  const capabilities = options.capabilities.filter(
    (name) => name === 'tasks' || (name === 'roots' && options.roots.length > 0),
  );
  return { ...config, options: { ...options, capabilities } };
}

/** The one server of a command. It connects once, asks for nothing by itself, and stores nothing. */
export class CommandServer implements Server {
  readonly config: ServerConfig;
  readonly secrets: Secrets;
  readonly server: ReadyServer;
  /** The headers that `connect` has kept back for one message. */
  messageHeaders: Header[] = [];
  /** The latest connection, even if it has closed. */
  latest: Connection | undefined;
  readonly #earlier: Conversation | undefined;
  readonly #resume: ServerSession | undefined;
  readonly #gone = new AbortController();

  constructor(
    { log, vault, secrets }: Session,
    prepared: PreparedServer,
    private readonly terminal: Terminal,
    private readonly how: { recorded: boolean; child?: Promise<Child> },
  ) {
    const { kind } = prepared.config.target;
    const earlier = lastOpened(log.index.connectionsTo(prepared.config.id)) ?? lastOpened(log.index.conversations);
    // Under the same id, the file shows one server and not one for each command.
    const { id } = earlier?.server.target.kind === kind ? earlier.server : prepared.config;
    const config = unattended({ ...prepared.config, id });
    vault.table.adopt(choicesOf(prepared.config.id));
    secrets.adopt(config, { ...prepared.secrets, ...prepared.hidden });
    const warnOfUnkeptId = (error: unknown) =>
      terminal.warn(
        `The session id could not be kept, so --resume will not continue this session. ${errorMessage(error)}`,
      );
    const sink = { log, vault, hideSessionId: how.recorded ? sessionIdHider(vault, warnOfUnkeptId) : undefined };
    this.config = { ...prepared.shown, id };
    this.secrets = prepared.secrets;
    this.server = { config, shown: this.config, sink, attendant: terminal.attendant, keepsSession: how.recorded };
    this.#earlier = earlier;
    this.#resume = kind === 'url' && isResumable(earlier) ? recordedSession(log, earlier) : undefined;
  }

  get connection(): Connection {
    if (!this.latest) throw new Error('The server is not connected.');
    return this.latest;
  }

  #withoutMessageHeaders(config: ServerConfig): ServerConfig {
    const { target } = config;
    if (target.kind !== 'url') return config;
    const kept = target.headers.filter(({ name }) => MESSAGE_HEADER.test(name));
    this.messageHeaders = kept.map(({ name, value }) => [name, value]);
    return { ...config, target: { ...target, headers: target.headers.filter((header) => !kept.includes(header)) } };
  }

  async connect({ forOneMessage = false } = {}): Promise<void> {
    const { terminal } = this;
    const config = forOneMessage ? this.#withoutMessageHeaders(this.server.config) : this.server.config;
    const fresh = this.#earlier && freshStartNote(this.#earlier, config);
    if (fresh) terminal.warn(fresh);
    this.latest = connect(
      { ...this.server, config },
      {
        resume: this.#resume,
        child: this.how.child,
        notes: [fresh],
        lastId: this.#earlier?.lastId,
        // A sure offer ends the command, and is printed as its failure.
        onOffer({ sure, failure }) {
          if (!sure) terminal.warn(`Still waiting. ${failureText({ ...failure, output: undefined })}`);
        },
      },
    );
    await this.latest.opened.catch((error: unknown) => {
      throw isServerRefusal(error) ? new FailureError({ ...failureOf(error), cause: 'refused' }) : error;
    });
    if (this.how.recorded) await this.latest.awaitStreams();
  }

  async ready(): ReturnType<Server['ready']> {
    return { server: this.server, gone: this.#gone.signal, resume: this.#resume };
  }

  async disconnect(): Promise<void> {
    this.#gone.abort();
    await this.latest?.close({ endSession: !this.how.recorded });
  }
}
