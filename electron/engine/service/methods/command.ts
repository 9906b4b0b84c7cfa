// What a command has besides the common methods: its one server, or the one file that it reads.
import type { ExportFormat } from '#shared/api/exports';
import type { Row, RowScope } from '#shared/log/rows';
import type { FindingGroup } from '#shared/rules/rule';
import { signOutOf } from '../../client/connect';
import type { Report } from '../../model/gate/report';
import { Log } from '../../model/log';
import { rowAt, rowJson } from '../../model/views/rows';
import type { Child } from '../../net/transports/child';
import type { TypedChoices } from '../../recording/masking/table';
import { Recording } from '../../recording/recording';
import { SessionStore } from '../../storage/sessions/store';
import type { PreparedServer, Terminal } from '../command/prepare';
import { CommandServer } from '../command/server';
import { LogView } from '../session/log-view';
import { Session } from '../session/session';
import { commonMethods } from './common';
import { exactMethods } from './exact';
import { exportOf } from './exports';

export interface CommandOptions extends TypedChoices {
  record?: string;
  resume?: string;
  /** The command makes one connection, and at the end mentions what was wrong with its traffic. */
  connects?: boolean;
  /** Without a file, keeps the traffic in memory. Otherwise it is paired and judged, and then forgotten. */
  remembers?: boolean;
  /** Whether the command shows findings, whose schema checks take time. */
  showsFindings?: boolean;
}

function begin(log: Log, options: CommandOptions) {
  log.findings.backlog.waitsToBeAsked = !options.showsFindings;
  const session = new Session(SessionStore.forCommand(log));
  session.vault.table.adoptTyped(options);
  const view = new LogView(session);
  const methods = {
    ...commonMethods(view),
    /** How far the latest work has come. */
    progress: () =>
      log.progress === undefined
        ? session.operations.states().at(-1)?.progress
        : { progress: log.progress, total: 1, message: 'Reading' },
    stop: () => session.stop(),
  };
  return { session, view, methods };
}

export async function serverMethods(
  prepared: PreparedServer,
  terminal: Terminal,
  options: CommandOptions,
  child?: Promise<Child>,
) {
  const path = options.record ?? options.resume;
  const file =
    path === undefined
      ? undefined
      : await (await import('../command/record-file')).RecordFile.open(path, options.resume === undefined);
  const log = file?.log ?? new Log(options.remembers ? Recording.create('', { inMemory: true }) : undefined);
  const { session, methods } = begin(log, options);
  const server = new CommandServer(session, prepared, terminal, { recorded: !!file, child });
  session.servers.set(server.config.id, server);
  const exact = exactMethods(session);
  return {
    ...methods,
    ...exact,
    serverId: server.config.id,
    connect: () => server.connect(),
    /** Connects, and sends one message. */
    async send(message: string) {
      await server.connect({ forOneMessage: true });
      return exact.sendExactly(server.config.id, message, server.messageHeaders);
    },
    signOut: () => signOutOf(server.server),
    /** Leaves nothing running, and says what the connection had to tell besides its answers. */
    async end(): Promise<{ stderr?: string; findings: FindingGroup[] }> {
      // A server that has exited has no transport, and its failure has shown its stderr.
      const { transport, recorder } = server.latest ?? {};
      // Stderr is a pipe of its own, so all of it is in only once the server has ended.
      await session.stop();
      if (options.showsFindings) await log.findings.settled();
      const findings = log.findings.groups((connection) => connection === recorder?.connection);
      return { stderr: transport?.stderrSinceRequest?.(), findings };
    },
    /** These two may be called as the process exits. */
    finishRecording: () => file?.finish(server),
    removeUnreached: () => file?.removeIfUnreached(),
  };
}

export function fileMethods(path: string, options: CommandOptions) {
  const { session, view, methods } = begin(new Log(Recording.open(path)), options);
  const { log, store, secrets, operations } = session;
  return {
    ...methods,
    /** Resolves to the number of lines that could not be read. */
    async load(): Promise<number> {
      await store.loaded;
      if (store.problem) throw new Error(store.problem);
      return log.damagedLines();
    },
    /** The rows that pass the filter, as they may leave. */
    readRows: () =>
      operations.run({ kind: 'export' }, async (operation) => {
        await log.findings.settled();
        const gated = await secrets.gatedLog(operation);
        const { filtered } = view;
        filtered.update();
        const row = (position: number): Row => gated.redactRow(rowAt(gated, filtered.rowAt(position)));
        return {
          count: filtered.count,
          total: log.index.rows.count,
          row,
          json: (at: number) => rowJson(gated, row(at)),
        };
      }),
    exportPieces: (format: ExportFormat, scope: RowScope, showShare: (share: number) => void) =>
      operations.run({ kind: 'export' }, async (operation) =>
        (await exportOf(session, format, scope, operation)).pieces(showShare),
      ),
    /** Unlike a window's, it has the values, to tell which of the command's choices matched nothing. */
    reportOnExport: (format: ExportFormat, scope: RowScope): Promise<Report> =>
      operations.run({ kind: 'report' }, async (operation) => {
        const made = await exportOf(session, format, scope, operation);
        return { ...(await operation.pace('Listing the masks', made.reporting())), problem: secrets.problem };
      }),
  };
}
