// The one contract between the window and the engine. Both hosts relay it as JSON text and never read it.
import type { ActiveCall, CallsApi } from './calls';
import type { JobsApi } from './jobs';
import type { SessionsApi, SessionState } from './sessions';
import type { LibraryApi } from './library';
import type { DiagramApi } from './diagram';
import type { StatsApi } from './stats';
import type { AuthApi } from './auth';
import type { TimingApi } from './timing';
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
  calls: ActiveCall[];
  questions: OpenQuestion[];
  replaying?: boolean;
  /** Absent until the engine has a session open. */
  session?: SessionState;
  /** Changes whenever the saved servers or calls do. */
  libraryVersion?: number;
}

export type CoreApi = ServersApi &
  LogApi &
  CallsApi &
  ProtocolApi &
  SessionsApi &
  LibraryApi &
  StatsApi &
  AuthApi &
  TimingApi &
  TapApi &
  JobsApi &
  FindingsApi;
export type ExtrasApi = DiagramApi & CheckApi & ContractApi & MockApi & ReplayApi & ExportApi & SecretsApi;
export type EngineApi = CoreApi & ExtrasApi;

/** All of it comes when a window attaches, and then the parts that have changed. One message makes one drawing. */
export interface Update {
  workspace?: WorkspaceState;
  lists?: EntryLists;
  log?: LogState;
}

export interface EngineEvents {
  onUpdate(news: Update): void;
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
