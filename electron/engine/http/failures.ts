import { STATUS_CODES } from 'node:http';
import type { Failure } from '#shared/api/servers';
import { clip, errorMessage, formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { headerValue, mediaTypeOf } from '#shared/wire/http-head';
import { errorCode } from '../files';
import type { HttpResponse } from './client';

export function networkFailure(error: unknown, url: URL): Failure {
  const code = errorCode(error) ?? '';
  if (code === 'ECONNREFUSED') {
    return {
      message: `${url.host} refused the connection.`,
      hint: 'Check that the server is running, and on this port.', cause: 'gone',
    };
  }
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') {
    return {
      message: `The name ${url.hostname} could not be looked up.`,
      hint: 'Check its spelling, your network and any VPN.',
    };
  }
  if (code === 'ECONNRESET' || code === 'EPIPE') {
    return {
      message: `${url.host} closed the connection before the response was complete.`,
      hint: "Look at the server's own log: it may have crashed, or it may expect https.",
    };
  }
  if (code === 'HPE_HEADER_OVERFLOW')
    return { message: `The response's headers exceed the limit of ${formatBytes(limits.headerBytes)}.` };
  if (code.startsWith('HPE_')) {
    return {
      message: `${url.host} did not answer in valid HTTP/1.1 (${errorMessage(error)}).`,
      hint: 'The raw reply is in the log. Check the port.',
    };
  }
  return { message: `The request to ${url.host} failed: ${errorMessage(error).trim() || code}` };
}

const STATUS_HINTS: Partial<Record<number, string>> = {
  401: 'The server wants credentials. Add an Authorization header.',
  403: 'The server refuses this client. Check the credentials, and the Host and Origin headers.',
  404: 'Check the path. Most servers use /mcp, and older ones /sse.',
  405: 'Check the path and the transport.',
  421: 'The server does not accept this Host header.',
};

/** Why a response holds no answer. */
export function responseFailure({ status, headers, url, body }: HttpResponse): Failure {
  const said = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  const mediaType = mediaTypeOf(headers);
  const location = headerValue(headers, 'location');
  const output = body && mediaType !== 'text/html' ? clip(body.text.trim(), 2000) : undefined;
  if (status >= 300 && status < 400 && location) {
    return {
      message: `${url.pathname} redirects to ${location} (${said}), which was not followed.`,
      hint: 'If you trust that address, connect to it directly.',
    };
  }
  if (status >= 300)
    return { message: `The server answered ${url.pathname} with ${said}.`, hint: STATUS_HINTS[status], output };
  if (mediaType === 'text/html') {
    return {
      message: `The server answered with an HTML page (${said}), not with an MCP message.`,
      hint: "This is a web page's address, or a sign-in page. Check the path.",
    };
  }
  if (mediaType === 'text/event-stream') return { message: 'The server closed the stream without answering.' };
  if (!output)
    return { message: `The server answered with ${said} and no body.`, hint: 'A request needs a JSON-RPC response.' };
  return {
    message: `The body (${mediaType || 'no content type'}) is not a JSON-RPC response to this request.`,
    output,
  };
}
