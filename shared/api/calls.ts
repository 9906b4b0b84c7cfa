import type { JsonPath } from '../json/spans';
import type { JsonType } from '../json/tree';
import type { Row, ShownText } from '../log/rows';
import type { Validation } from '../schema/validation';
import type { Failure } from './servers';

export interface CallRequest {
  /** Chosen by the caller, to follow and cancel the call. */
  callId: string;
  serverId: string;
  method: string;
  /** JSON text, sent digit for digit. */
  params: string;
}

/** One item of a tool's `content`, a resource's `contents` or a prompt's `messages`. */
export type ContentBlock = {
  /** Where the block is in the response, for `jsonChildren`. */
  path: JsonPath;
  /** Who speaks, in a prompt. */
  role?: string;
} & (
  | ({ type: 'text'; uri?: string; mimeType?: string } & ShownText)
  /** Without `base64`, a block that is not too large to be `showable` is read with `blockPiece`. */
  | { type: 'binary'; uri?: string; mimeType?: string; bytes: number; showable: boolean; base64?: string }
  | { type: 'link'; uri: string; name?: string; description?: string; mimeType?: string }
  | ({ type: 'unknown' } & ShownText)
);

export type Outcome =
  | {
      type: 'result';
      isError: boolean;
      blocks: ContentBlock[];
      /** Blocks past those in `blocks`. */
      moreBlocks: number;
      /** Where `structuredContent` is in the response, if there is any. */
      structuredPath?: JsonPath;
      /** Against the tool's `outputSchema`, if it has one. */
      validation?: Validation;
    }
  | { type: 'protocol-error'; code?: number; message: string; data?: ShownText; hint?: string }
  /** The transport failed, the time ran out, or the person cancelled. */
  | {
      type: 'no-answer';
      failure: Failure;
      /** What came in its place: an HTTP status, or a reply that no client could use. */ instead?: number | 'unusable';
    }
  /** A hand-written message that gets no answer, such as a notification, went through. */
  | { type: 'sent' }
  | { type: 'pending' };

/** A call as the recording has it. */
export interface CallResult {
  /** The row that began the call. */
  rowId: number;
  /** The row that holds the final answer. It differs after input rounds or a task. */
  answer: Row;
  outcome: Outcome;
}

export interface JsonChild {
  key: string | number;
  type: JsonType;
  /** A scalar's token, or the start of an object or array, clipped. */
  text: string;
  /** Pass as `from` to open this child. */
  offset: number;
}

export interface CallsApi {
  /** Resolves when the call has ended, however it ended. Throws only if nothing could be sent. */
  call(request: CallRequest): Promise<CallResult>;
  result(rowId: number): Promise<CallResult>;
  /** The newest calls of a tool, prompt or resource, newest first. */
  runs(serverId: string, method: string, name: string): Row[];
  /** A page of the children of a value in the row's response, found by path or by a child's `offset`. */
  jsonChildren(
    rowId: number,
    from: JsonPath | number,
    start: number,
    count: number,
  ): { children: JsonChild[]; more: boolean };
  /** Runs in the engine under a time limit, so that a server's pattern or recursion cannot hang the window. */
  validate(schema: string, value: string): Promise<Validation>;
  /** The same for a listed tool, whose schema may be megabytes that the engine has already. */
  validateArguments(serverId: string, tool: string, value: string): Promise<Validation>;
}
