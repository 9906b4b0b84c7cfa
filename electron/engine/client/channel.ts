import type { Failure } from '#shared/api/servers';
import { objectText, quote, withDefault, withValue } from '#shared/json/edit';
import { compactJson } from '#shared/json/layout';
import { textAt } from '#shared/json/spans';
import { asObject, asString, dig, isObject, tryParse } from '#shared/json/value';
import type { ServerOptions } from '#shared/servers/config';
import type { Header } from '#shared/wire/http-head';
import { mirroredHeaders } from '#shared/wire/mcp-headers';
import { describeRpcError, isRefusal } from '#shared/wire/message';
import { refusalHint } from '#shared/wire/refusals';
import { ERROR_CODE, isModern, META } from '#shared/wire/revisions';
import { refusedOver } from '../net/http/failures';
import type { Recorder } from '../recording/recorder';
import { messageText, withRequestMeta } from './envelope';
import { Peer, type PeerHandlers, type Reply, type SendOptions } from './peer';

// Some JSON-RPC libraries write both members, and null in the one that does not apply.
export const errorOf = (reply: Reply): unknown =>
  reply.type === 'response' && isRefusal(reply.value) ? reply.value.error : undefined;
export const resultOf = (reply: Reply): unknown =>
  reply.type === 'response'
    ? (reply.value.result ?? (isRefusal(reply.value) ? undefined : reply.value.result))
    : undefined;

/** Why a reply holds no result. */
export function replyFailure(reply: Reply, method: string): Failure {
  if (reply.type === 'unanswered') return reply.failure;
  const status = reply.http && reply.http.status >= 300 ? ` with HTTP ${reply.http.status}` : '';
  const error = errorOf(reply);
  return {
    message:
      error === undefined
        ? `The server's answer to ${method} has no result.`
        : `The server refused ${method}${status}: ${describeRpcError(error)}`,
    hint: refusalHint({ error, request: reply.request, http: reply.http && refusedOver(reply.http) }),
    cause: dig(error, 'code') === ERROR_CODE.unsupportedRevision ? 'revision' : undefined,
  };
}

/** The one send path. It gives messages their ids, and dresses them for the revision in use. */
export class Channel {
  readonly peer: Peer;
  revision: string | undefined;
  lastId = 0;
  /** The true input schemas of the listed tools, which say what to mirror into headers. */
  inputSchemas = new Map<unknown, unknown>();

  constructor(
    readonly recorder: Recorder,
    readonly options: ServerOptions,
    handlers: Omit<PeerHandlers, 'onAbandoned'>,
  ) {
    this.peer = new Peer(recorder, options, { ...handlers, onAbandoned: (id, reason) => this.#cancel(id, reason) });
  }

  get modern(): boolean {
    return isModern(this.revision);
  }

  /** Whether requests carry `Mcp-Method` and its kin. */
  get mirrorsHeaders(): boolean {
    return this.modern && this.peer.transport?.kind === 'http';
  }

  #cancel(requestId: string, reason: string): void {
    // In the 2026 era, closing a request's HTTP stream is the cancellation.
    if (this.peer.transport && !this.mirrorsHeaders)
      void this.notify('notifications/cancelled', objectText({ requestId, reason: quote(reason) }));
  }

  headersFor(text: string, value: unknown): Header[] {
    if (this.revision === undefined || !this.mirrorsHeaders) return [];
    const schema =
      dig(value, 'method') === 'tools/call' ? this.inputSchemas.get(dig(value, 'params', 'name')) : undefined;
    const claimed = asString(dig(value, 'params', '_meta', META.protocolVersion)) ?? this.revision;
    return [['MCP-Protocol-Version', claimed], ...mirroredHeaders(text, asObject(value), schema)];
  }

  send(text: string, options: SendOptions = {}): Promise<Reply> {
    const value = tryParse(text);
    const id = dig(value, 'id');
    // An id that a person chose must not come up again.
    if (typeof id === 'number' && Number.isSafeInteger(id + 1e9) && dig(value, 'method'))
      this.lastId = Math.max(this.lastId, id);
    return this.peer.send({ text, value }, { headers: this.headersFor(text, value), ...options });
  }

  /** With `onProgress`, the request asks for progress under its own id. */
  request(method: string, params?: string, options: SendOptions = {}): Promise<Reply> {
    const id = this.lastId + 1;
    const tracked = options.onProgress ? withDefault(params ?? '{}', ['_meta', 'progressToken'], String(id)) : params;
    return this.send(messageText(id, method, withRequestMeta(tracked, this.options, this.revision)), options);
  }

  notify(method: string, params?: string): Promise<Reply> {
    return this.send(messageText(undefined, method, params));
  }

  respond(requestText: string, answer: { result: string } | { error: string }): Promise<Reply> {
    return this.send(objectText({ jsonrpc: '"2.0"', id: textAt(requestText, 'id'), ...answer }));
  }

  /** Adds what a hand-written message lacks, and nothing else. */
  complete(json: string): string {
    const value = tryParse(json);
    let text = /[\r\n]/.test(json) ? compactJson(json) : json;
    if (!isObject(value)) return text;
    text = withDefault(text, ['jsonrpc'], '"2.0"');
    const method = asString(value.method);
    if (method === undefined || (value.id === undefined && method.startsWith('notifications/'))) return text;
    text = withDefault(text, ['id'], String(this.lastId + 1));
    const params = withRequestMeta(textAt(text, 'params'), this.options, this.revision);
    return params === undefined ? text : withValue(text, ['params'], params);
  }
}
