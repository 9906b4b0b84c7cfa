import type { JsonPath } from '../json/spans';
import type { Row, ShownText } from '../log/rows';
import type { ServerOptions } from '../servers/config';
import type { Header } from '../wire/http-head';
import type { LogLevel } from '../wire/revisions';
import type { CallResult } from './calls';

/** What a server said of itself when it last connected. */
export interface Overview {
  /** The row of `initialize` or `server/discover`. */
  rowId: number;
  /** JSON text, like `capabilities`. */
  serverInfo?: string;
  capabilities?: string;
  instructions?: string;
  extensions: string[];
  supportedRevisions: string[];
  /** What the tool definitions take as the server sent them, and so roughly what they cost a model's context. */
  toolBytes: number;
  largestTools: { name: string; bytes: number }[];
}

/** Something that a server wants from the client. `params` is JSON text. */
export interface Question {
  method: string;
  params: string;
}

/** An elicitation or sampling request that waits for the person, from either era. */
export interface OpenQuestion extends Question {
  id: string;
  serverId: string;
}

/** JSON text for the `result` or the `error` of a response. */
export type Answer = { result: string } | { error: string };

/** A message as the person writes it. Masks in it are filled in when it is sent. */
export interface Composition {
  body: string;
  /** On an HTTP transport. `Content-Length` is added if it is missing, and so is `Connection`. */
  http?: { method: string; headers: Header[] };
}

export interface ProtocolApi {
  overview(serverId: string): Overview | undefined;
  answer(questionId: string, answer: Answer): void;
  /** `params` is the JSON text of a `completion/complete` request. A server without completions gives none. */
  complete(serverId: string, params: string): Promise<string[]>;
  /** Lasts across reconnections. Throws the server's refusal. */
  setSubscribed(serverId: string, uri: string, subscribed: boolean): Promise<void>;
  /** Takes effect at once, with no reconnection. Throws the server's refusal. */
  setLogLevel(serverId: string, level?: LogLevel): Promise<void>;
  setRoots(serverId: string, roots: ServerOptions['roots']): Promise<void>;
  /** The newest log messages that the server sent while a call ran, oldest first. */
  callLogs(rowId: number): Row[];
  /** The JSON text of the `params` that began a call. */
  callParams(rowId: number): string | undefined;
  /** A call's final result or error, indented, for comparing runs. */
  callAnswer(rowId: number): ShownText;
  /** In base64, the next of a binary block's bytes from `start` on. It is empty at their end. */
  blockPiece(rowId: number, block: JsonPath, start: number): string;
  /** Writes a content block's text or decoded bytes to a path from `Host.saveFile`. `rowId` is the answer's row. */
  saveBlock(rowId: number, block: JsonPath, path: string): Promise<void>;
  /** `body` with the id and `_meta` that it lacks, and the headers that Wirelens would send with it. */
  compose(serverId: string, body: string): Composition;
  /** What a row sent, ready to send again: with a fresh request id and the current session's id. */
  recompose(rowId: number): Composition;
  /** Sends exactly this. `cancel(callId)` stops the wait. */
  sendRaw(callId: string, serverId: string, composition: Composition): Promise<CallResult>;
}
