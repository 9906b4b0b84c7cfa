// The one contract between the window and the engine. Both hosts relay it as JSON text and never read it.
import type { CallsApi } from './calls';
import type { OperationsApi, OperationState } from './operations';
import type { SessionsApi, SessionState } from './sessions';
import type { LibraryApi } from './library';
import type { DiagramApi } from './diagram';
import type { StatsApi } from './stats';
import type { AuthApi } from './auth';
import type { TapApi } from './tap';
import type { CheckApi } from './check';
import type { FindingsApi } from './findings';
import type { ContractApi } from './contract';
import type { MockApi } from './mock';
import type { ReplayApi } from './replay';
import type { ExportApi } from './exports';
import type { SecretsApi } from './secrets';
import type { LogApi, LogState } from './log';
import type { OpenQuestion, ProtocolApi } from './protocol';
import type { EntryLists, ServersApi, ServerState } from './servers';

export interface WorkspaceState {
  servers: ServerState[];
  operations: OperationState[];
  questions: OpenQuestion[];
  /** Changes whenever `checkReport`, `repeatResult` or `replayState` might give another answer. */
  reportVersion?: number;
  /** The ids of the sessions that are open, in this window or another. */
  openSessions?: string[];
  /** Absent until the engine has a session open. */
  session?: SessionState;
  /** Changes whenever the saved servers or calls do. */
  libraryVersion?: number;
}

/** What the command line calls too. */
export type CommonApi = OperationsApi & LogApi & StatsApi & CallsApi & CheckApi & ReplayApi & ContractApi & ExportApi;

export type EngineApi = CommonApi &
  ServersApi &
  ProtocolApi &
  SessionsApi &
  LibraryApi &
  AuthApi &
  TapApi &
  FindingsApi &
  DiagramApi &
  MockApi &
  SecretsApi;

/** All of it comes when a window attaches, and then the parts that have changed. One message makes one drawing. */
export interface Update {
  workspace?: WorkspaceState;
  lists?: EntryLists;
  log?: LogState;
}

export interface EngineEvents {
  onUpdate(update: Update): void;
}

/** birpc options for both ends. An error travels as its message, and a call may take any time. */
export const rpcOptions = {
  timeout: -1,
  serialize: (packet: { e?: unknown }): string =>
    JSON.stringify(packet.e instanceof Error ? { ...packet, e: packet.e.message } : packet),
  deserialize: (text: string): unknown => {
    const packet = JSON.parse(text) as { e?: string };
    return packet.e === undefined ? packet : { ...packet, e: new Error(packet.e) };
  },
};
