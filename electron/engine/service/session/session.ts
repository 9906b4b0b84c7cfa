import type { CallRequest } from '#shared/api/calls';
import type { CheckReport } from '#shared/api/check';
import type { RepeatResult } from '#shared/api/stats';
import type { ServerConfig } from '#shared/servers/config';
import type { Connection, ReadyServer } from '../../client/connect';
import type { ServerSession } from '../../client/resume';
import { progressOf, runCall, type CallEnd, type CallOptions } from '../../client/run-call';
import type { ReplayRunner } from '../../features/replay/runner';
import type { Log } from '../../model/log';
import { Catalog } from '../../model/views/catalog';
import type { Secrets } from '../../recording/masking/config';
import type { Vault } from '../../recording/masking/vault';
import type { SessionStore } from '../../storage/sessions/store';
import { Operations } from '../../system/operation';
import { SessionSecrets } from './secrets';

/** A server in a session, through all of its connections. */
export interface Server {
  /** With its secrets masked and its variables unfilled. */
  readonly config: ServerConfig;
  readonly secrets: Secrets;
  /** Throws if the server is not connected. */
  readonly connection: Connection;
  /** Throws while it is not known which tools the server has now. */
  expectSettled?(): void;
  /** For work that opens connections of its own. `gone` aborts when the server is disconnected. */
  ready(): Promise<{ server: ReadyServer; gone: AbortSignal; resume?: ServerSession }>;
  disconnect(): Promise<void>;
}

/** A recording that is open, with the servers that feed it and the work that runs on it. */
export class Session<Its extends Server = Server> {
  readonly log: Log;
  readonly catalog: Catalog;
  readonly secrets: SessionSecrets;
  readonly vault: Vault;
  readonly servers = new Map<string, Its>();
  readonly operations: Operations;
  /** By server, the running or latest check. */
  readonly checks = new Map<string, CheckReport>();
  /** By `callId`, where the latest call was a repeat. */
  readonly repeats = new Map<string, RepeatResult>();
  /** The fixture that is open. */
  replay: ReplayRunner | undefined;
  reportVersion = 0;

  constructor(
    readonly store: SessionStore,
    readonly onChange: (changes?: number) => void = () => {},
  ) {
    this.log = store.log;
    this.log.onChange = onChange;
    this.catalog = new Catalog(this.log);
    this.secrets = new SessionSecrets(store, this.servers);
    this.vault = this.secrets.vault;
    this.operations = new Operations(onChange);
  }

  /** For any change to a check, a repeat or the replay. */
  readonly onReportChange = (): void => {
    this.reportVersion++;
    this.onChange();
  };

  server(serverId: string): Its {
    const server = this.servers.get(serverId);
    if (!server) throw new Error('That server is no longer in the list.');
    return server;
  }

  /** Follows what `send` sends as one operation. */
  sending<End>(
    { callId, serverId }: Pick<CallRequest, 'callId' | 'serverId'>,
    send: (connection: Connection, options: CallOptions) => Promise<End>,
    kind: 'call' | 'repeat' = 'call',
  ): Promise<End> {
    const { connection } = this.server(serverId);
    if (this.repeats.delete(callId)) this.onReportChange();
    connection.auth?.allowAgain();
    return this.operations.run({ kind, id: callId, serverId }, (operation) => {
      const { signal } = operation;
      const sent = send(connection, {
        signal,
        onRow: (rowId) => operation.update({ rowId }),
        onProgress: (params) => operation.update({ progress: progressOf(params, connection) }),
        onTask: (task) =>
          operation.update({ task: { ...task, message: task.message && this.vault.mask(task.message) } }),
      });
      return connection.serverRequests.during(signal, sent);
    });
  }

  call(request: CallRequest): Promise<CallEnd> {
    return this.sending(request, (connection, options) =>
      runCall(connection, request.method, connection.recorder.vault.fillJson(request.params), options),
    );
  }

  /** Leaves nothing running. The recording stays open. */
  async stop(): Promise<void> {
    const disconnected = Array.from(this.servers.values(), (server) => server.disconnect());
    await Promise.all([...disconnected, this.operations.cancel()]);
  }
}
