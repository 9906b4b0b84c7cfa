// Hand-written messages: a correct one to start from, and sending whatever the person made of it.
import type { Composition } from '#shared/api/protocol';
import { withValue } from '#shared/json/edit';
import { tryParse } from '#shared/json/value';
import { headerValue, isHeaderToken, type Header } from '#shared/wire/http-head';
import { kindOf, messagesIn } from '#shared/wire/message';
import type { Connection } from '../../client/connect';
import type { Reply } from '../../client/peer';
import type { CallOptions } from '../../client/run-call';
import type { Log } from '../../model/log';
import { headIn, messageOf } from '../../model/payloads';
import { LegacySse } from '../../net/transports/legacy-sse';
import { StreamableHttp } from '../../net/transports/streamable-http';

const AUTOMATIC_HEADERS = /^(?:content-length|connection)$/i;

export function compose(connection: Connection, draft: string): Composition {
  const { channel, transport, recorder } = connection;
  const body = tryParse(draft) === undefined ? draft : channel.complete(draft);
  if (!(transport instanceof StreamableHttp || transport instanceof LegacySse)) return { body };
  const { client } = transport;
  const headers = client.headersFor(
    client.url,
    transport.postHeaders({ headers: channel.headersFor(body, tryParse(body)) }),
  );
  const hide = ([name, value]: Header): Header => [
    name,
    recorder.vault.masked(recorder.masker.header(name, value, 'out')),
  ];
  return { body, http: { method: 'POST', headers: headers.map(hide) } };
}

/** `connection` is the row's server as it is connected now, if it is. */
export function recompose(log: Log, row: number, connection: Connection | undefined): Composition {
  const { text = '', value } = messageOf(log, row) ?? {};
  const body =
    connection && kindOf(value) === 'request' ? withValue(text, ['id'], String(connection.channel.lastId + 1)) : text;
  const head = headIn(log, row, 'requestHead');
  if (!head) return connection ? { body, http: compose(connection, body).http } : { body };
  const sessionId = connection?.transport instanceof StreamableHttp ? connection.transport.sessionId : undefined;
  const headers = head.headers
    .filter(([name]) => !AUTOMATIC_HEADERS.test(name))
    .map(([name, logged]): Header => [name, (/^mcp-session-id$/i.test(name) && sessionId) || logged]);
  return { body, http: { method: head.startLine.split(' ')[0] ?? 'POST', headers } };
}

export function sendRaw(
  { channel, recorder: { vault } }: Connection,
  { body, http }: Composition,
  { signal, onRow, onProgress }: CallOptions,
): Promise<Reply> {
  const text = vault.fillJson(body);
  const headers = (http?.headers ?? []).map(([name, value]): Header => [name, vault.fill(value)]);
  for (const [name, value] of headers) {
    if (!isHeaderToken(name) || /[\0-\x08\n-\x1f\x7f]/.test(value))
      throw new Error(
        `HTTP cannot carry the header "${name}": look for a space in its name or a line break in its value.`,
      );
  }
  if (http && !isHeaderToken(http.method)) throw new Error(`"${http.method}" is not an HTTP method.`);
  const framed = ['content-length', 'transfer-encoding'].some((name) => headerValue(headers, name) !== undefined);
  if (!framed && (text || http?.method === 'POST')) headers.push(['Content-Length', String(Buffer.byteLength(text))]);
  const expectsAnswer = text.trim() !== '' && messagesIn(tryParse(text)).length === 0;
  return channel.send(text, {
    signal,
    onRow,
    onProgress,
    expectsAnswer,
    verbatim: http && { method: http.method, headers },
  });
}
