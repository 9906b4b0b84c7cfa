// What to try when a server refuses a request.
import { asStrings, dig, isObject } from '../json/value';
import { headerValue, type Header } from './http-head';
import { decodeHeaderValue, mirroredHeaders } from './mcp-headers';
import { ERROR_CODE, META } from './revisions';

export interface Refusal {
  /** The JSON-RPC error, if the server sent one. */
  error?: unknown;
  request?: { text: string; value: unknown };
  http?: { status: number; url: string; sent: Header[]; received: Header[]; body?: string };
}

function disagreeingHeader({ request, http }: Refusal): string | undefined {
  if (!http || !isObject(request?.value)) return undefined;
  const revision = dig(request.value, 'params', '_meta', META.protocolVersion);
  const due = mirroredHeaders(request.text, request.value);
  if (typeof revision === 'string') due.push(['MCP-Protocol-Version', revision]);
  const plain = (value: string) => decodeHeaderValue(value) ?? value;
  for (const [name, value] of due) {
    const sent = headerValue(http.sent, name);
    if (sent === undefined) return `${name} is missing. The body calls for "${plain(value)}".`;
    if (plain(sent) !== plain(value))
      return `${name} says "${plain(sent)}", but the body says "${plain(value)}". Correct or remove that header.`;
  }
  return undefined;
}

function credentialsHint({ sent, received }: NonNullable<Refusal['http']>): string {
  const challenge = headerValue(received, 'www-authenticate') ?? '';
  const reason = /error_description="([^"]*)"/.exec(challenge)?.[1];
  if (headerValue(sent, 'authorization') === undefined)
    return 'The server wants credentials. Sign in, or add an Authorization header.';
  return `The server does not accept the credentials that were sent${reason ? ` (${reason})` : ''}. They may have expired, or be meant for another server.`;
}

function forbiddenHint({ status, url, sent, received, body = '' }: NonNullable<Refusal['http']>): string {
  const challenge = headerValue(received, 'www-authenticate') ?? '';
  const [host, origin] = ['host', 'origin'].map((name) => headerValue(sent, name));
  const foreignHost = URL.canParse(url) && host !== new URL(url).host;
  if (challenge.includes('insufficient_scope')) {
    return `The token lacks a scope that this request needs: ${/[\s,]scope="([^"]*)"/.exec(challenge)?.[1] ?? 'the server does not say which'}.`;
  }
  if (origin !== undefined && /origin/i.test(body))
    return `The server does not accept "Origin: ${origin}". Remove that header, or add it to the server's allowed origins.`;
  if (status === 421 || foreignHost || /\bhost\b/i.test(body)) {
    return `The server does not accept "Host: ${host}", which guards it against DNS rebinding. ${foreignHost ? 'Remove the custom Host header' : 'Connect by a name that it expects, such as localhost'}, or add this one to the server's allowed hosts.`;
  }
  return 'The server knows the request and refuses it. Check what the credentials allow, and any Origin header.';
}

const STATUS_HINTS: Partial<Record<number, string>> = {
  404: 'Check the path. Most servers use /mcp, and older ones /sse.',
  405: 'The server does not take this HTTP method here. Check the path and the transport.',
  406: 'The Accept header must list both application/json and text/event-stream.',
  407: 'A proxy wants credentials. Put them in its URL: http://user:password@proxy:8080.',
  413: 'The request is larger than the server accepts.',
  415: 'The Content-Type header must be application/json.',
  429: 'The server is limiting the rate of requests. Wait, and try again.',
  500: "The server failed. Look at the server's own log.",
  502: 'A proxy or gateway could not reach the server behind it.',
  503: 'The server, or a gateway in front of it, is not ready.',
  504: 'A proxy or gateway gave up waiting for the server behind it.',
};

export function refusalHint(refusal: Refusal): string | undefined {
  const { error, http } = refusal;
  const code = dig(error, 'code');
  if (code === ERROR_CODE.headerMismatch) {
    return (
      disagreeingHeader(refusal) ??
      'The standard headers agree with the body. Refresh the tools, in case an Mcp-Param header is new, and check that no proxy rewrites headers.'
    );
  }
  if (code === ERROR_CODE.unsupportedRevision) {
    const supported = asStrings(dig(error, 'data', 'supported')).join(', ');
    return supported
      ? `It supports ${supported}. Pin one of those, or let Wirelens detect the revision.`
      : 'It does not say which revisions it supports. Try pinning another.';
  }
  if (code === ERROR_CODE.missingCapability) {
    const needed = dig(error, 'data', 'requiredCapabilities');
    return `The server needs the client to declare ${isObject(needed) ? Object.keys(needed).join(', ') : 'another capability'}. Turn that on in the server's settings, in the app.`;
  }
  if (http?.status === 401) return credentialsHint(http);
  if (http?.status === 403 || http?.status === 421) return forbiddenHint(http);
  return http && (error === undefined || http.status > 404) ? STATUS_HINTS[http.status] : undefined;
}
