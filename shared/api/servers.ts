import type { ServerConfig } from '../servers/config';
import type { TransportKind } from '../servers/describe';
import type { ListKind } from '../wire/lists';
import type { AuthState } from './auth';

/** Something that went wrong: what happened, and what to try. */
export interface Failure {
  message: string;
  hint?: string;
  /** Evidence to show verbatim, such as the last lines of stderr. */
  output?: string;
  /**
   * `session-lost`: the server has forgotten the session. `gone`: it cannot be reached any more. `revision`: it does
   * not speak the one that was asked for. `refused`: it answered, and what it said stands in the way.
   */
  cause?: 'session-lost' | 'gone' | 'signed-out' | 'revision' | 'refused' | 'nothing-compared';
  /** The origin and path at which the server does seem to be. */
  suggestedUrl?: string;
}

/** A value that a connection needs from the person. `key` names it in the answers. */
export interface Need {
  key: string;
  label: string;
  description?: string;
  secret: boolean;
  /** It has an answer, which stays unless another is given. A secret one is not shown. */
  earlier?: { value?: string };
}

/** What a server from a file would run or reach, and what it would be given. */
export interface Review {
  target: string;
  /** The working folder, variables and headers that it sets, as lines with secrets masked. */
  settings: string[];
  /** The names of the person's own variables, env files and stored secrets. */
  given: string[];
}

export type ServerStatus =
  /** Nothing has started. `proceed` goes on, and `disconnect` gives up. */
  | { state: 'asking'; review?: Review; needs: Need[] }
  | { state: 'disconnected' }
  | { state: 'connecting'; /** A command has printed a URL, and is silent on stdio so far. */ offer?: Failure }
  | { state: 'connected' }
  /** Connecting failed, or the connection was lost. */
  | { state: 'failed'; failure: Failure; /** It reconnects by itself when the server is back. */ retrying?: boolean };

/** By `listId`. */
export type EntryLists = Record<string, Entry[] | undefined>;

export const listId = (serverId: string, kind: ListKind): string => `${serverId}/${kind}`;

export interface ListState {
  /** Changes whenever `entries` would give another answer. */
  version: number;
  count: number;
  /** More pages are on their way. */
  growing?: boolean;
  /** Why the listing is incomplete. */
  problem?: string;
}

export interface ServerState {
  /** Secrets in it are masks. Pass it back to `connect` as it is, and they are filled in again. */
  config: ServerConfig;
  status: ServerStatus;
  /** Absent until the server has asked for authorization, or a stored token was found for it. */
  auth?: AuthState;
  transport?: TransportKind;
  revision?: string;
  /** Whether the server gave an `Mcp-Session-Id`. */
  stateful: boolean;
  /** Whether `resume` would continue a session that the server may still hold. */
  resumable: boolean;
  /** Whether the person has typed values for its variables, which `retype` asks for again. */
  answered: boolean;
  /** Only the lists that were asked for. */
  lists: Partial<Record<ListKind, ListState>>;
  /** The resources that the person subscribed to, with how often each has been updated since. */
  subscriptions: { uri: string; updates: number }[];
}

/** A tool, resource, template or prompt. */
export interface Entry {
  /** The name, URI or URI template. A repeated or missing one is made unique with a suffix. */
  key: string;
  title?: string;
  /** The start of the description. */
  summary?: string;
  /** Tool annotations that are set, in words: `read-only`, `destructive`, `idempotent`, `open-world`. */
  hints?: string[];
  /** What is wrong with the definition. */
  problem?: string;
  /** A client must not offer this tool, so its form cannot call it. */
  rejected?: boolean;
}

export interface EntryChange {
  kind: ListKind;
  key: string;
  change: 'added' | 'removed' | 'changed';
}

/** Only what differs between `before` and `after` is changed. */
export interface ServerEdit {
  before: ServerConfig;
  after: ServerConfig;
  /** Saves a server that is not saved yet. */
  keep?: boolean;
  /** Starts to connect, unless the open connection can take the change. */
  connect?: boolean;
}

export interface ServersApi {
  /**
   * Adds the server, or replaces the one with its id, and connects. A saved server connects as it is saved now.
   * A failure shows in its status, and does not throw.
   */
  connect(config: ServerConfig): Promise<void>;
  /** Changes a saved or listed server. Throws if the same setting has been changed elsewhere since `before`. */
  editServer(edit: ServerEdit): Promise<void>;
  /** Disconnects, and asks again for the values that were typed for its variables. */
  retype(serverId: string): Promise<void>;
  /** Approves the review, and answers the needs, of a server whose status is `asking`. */
  proceed(serverId: string, answers: Record<string, string>): Promise<void>;
  /** Continues the server's session if it is `resumable`, and otherwise connects anew. With `sessionId`, joins that one. */
  resume(serverId: string, sessionId?: string): Promise<void>;
  /** Leaves the server's session alive. */
  disconnect(serverId: string): Promise<void>;
  /** Sends DELETE, and disconnects. */
  endSession(serverId: string): Promise<void>;
  /** How the lists differ from those of an earlier connection. Changes add up until they are dismissed. */
  changes(serverId: string): EntryChange[];
  dismissChanges(serverId: string): void;
  /** Disconnects it, takes it off the list and forgets the tokens that only it used. Its rows stay in the log. */
  removeServer(serverId: string): Promise<void>;
  /** Asks the server for all of its lists again. */
  refresh(serverId: string): Promise<void>;
  entries(serverId: string, kind: ListKind): Entry[];
  /** The entry's JSON text, as the server sent it. */
  definition(serverId: string, kind: ListKind, key: string): string | undefined;
  /** The live value behind a mask such as `{{secret:NAME}}`, where this run of the app knows it. */
  reveal(name: string, serverId?: string): string | undefined;
}
