import type { Failure } from '#shared/api/servers';
import { fixOf, flawOf } from '#shared/wire/flaws';
import { headerValue, mediaTypeOf } from '#shared/wire/http-head';
import { refusalHint, type Refusal } from '#shared/wire/refusals';
import { excerpt, type Masker } from '../../system/failure';
import type { HttpResponse } from './client';
import type { DecodingError } from './decoding-layer';

export const statusText = (status: number): string =>
  `HTTP ${status} ${process.getBuiltinModule('node:http').STATUS_CODES[status] ?? ''}`.trim();

export const decodingFailure = ({ message, cutShort }: DecodingError): Failure => ({
  message: `The response's body ${cutShort ? 'ends in the middle of its compressed data' : message}.`,
  hint: 'What could not be decoded is left out of the log. Check the Content-Encoding header.',
});

export const refusedOver = ({ status, url, sent, headers, body }: HttpResponse): Refusal['http'] => ({
  status,
  url: url.href,
  sent,
  received: headers,
  body: body?.text,
});

function redirectFailure(url: URL, location: string, said: string): Failure {
  const target = URL.parse(location, url.href);
  const message = `${url.pathname} redirects to ${target?.href ?? location} (${said}), which was not followed.`;
  if (!target || !/^https?:$/.test(target.protocol)) return { message, hint: 'That is not an http or https address.' };
  const why =
    target.origin === url.origin
      ? 'That kind of redirect drops the message; the server should use 307 or 308.'
      : 'Credentials and messages never go on to another origin.';
  return {
    message,
    hint: `${why} If that address is the MCP endpoint and you trust it, connect to it directly.`,
    suggestedUrl: target.origin + target.pathname,
  };
}

/** Why a response holds no answer. */
export function responseFailure(response: HttpResponse, mask: Masker): Failure {
  const { status, headers, url, body } = response;
  const said = statusText(status);
  const mediaType = mediaTypeOf(headers);
  const location = headerValue(headers, 'location');
  const output = body && mediaType !== 'text/html' ? excerpt(body.text.trim(), 2000, mask) : undefined;
  if (status >= 300 && status < 400 && location) return redirectFailure(url, location, said);
  if (status >= 300)
    return {
      message: `The server answered ${url.pathname} with ${said}.`,
      hint: refusalHint({ http: refusedOver(response) }),
      output,
    };
  if (mediaType === 'text/html') {
    const title = /<title[^<>]*>([^<]+)/i.exec(mask(body?.text ?? ''))?.[1]?.trim();
    return {
      message: `The server answered with an HTML page${title ? ` titled "${excerpt(title, 100, mask)}"` : ''} (${said}), not with an MCP message.`,
      hint: "This is a web page's address, or a sign-in page in front of the server. Check the path.",
    };
  }
  if (mediaType === 'text/event-stream') {
    return {
      message: 'The server closed the stream without answering.',
      hint: "Look at the server's own log. A proxy with a short timeout also does this.",
    };
  }
  if (!output)
    return { message: `The server answered with ${said} and no body.`, hint: 'A request needs a JSON-RPC response.' };
  const flaw = body && flawOf(body.text, body.value);
  return {
    message: `The body (${mediaType || 'no content type'}) is not a JSON-RPC response to this request${flaw ? `: ${flaw.what}` : ''}.`,
    hint: flaw ? fixOf(flaw) : 'A request needs a response that repeats its id.',
    output,
  };
}
