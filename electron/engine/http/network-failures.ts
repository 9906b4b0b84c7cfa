// Why a request reached no server, and what to try.
import type { Failure } from '#shared/api/servers';
import { errorMessage, formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { refusalHint } from '#shared/wire/refusals';
import { errorCode } from '../files';
import { statusText } from './failures';

const TRUST_HINT = "Add the authority's certificate as an extra CA in the server's settings.";

/** By Node's error code: what failed, said of the host, and what to try. */
const NETWORK_FAILURES: [code: RegExp, what: string, hint: string][] = [
  [/^ECONNREFUSED$/, 'refused the connection', 'Check that the server is running, and on this port.'],
  [/^(?:ENOTFOUND|EAI_AGAIN)$/, 'could not be looked up by name', 'Check its spelling, your network and any VPN.'],
  [
    /^(?:ETIMEDOUT|E(?:HOST|NET)UNREACH|EADDRNOTAVAIL)$/,
    'could not be reached',
    'Check your network, any VPN or firewall, and whether you need a proxy.',
  ],
  [
    /^(?:ECONNRESET|EPIPE)$/,
    'closed the connection before the response was complete',
    "Look at the server's own log. It may have crashed, or it may expect https or a client certificate.",
  ],
  [
    /SELF_SIGNED/,
    'failed the TLS handshake: its certificate is self-signed, or from an authority that is not trusted',
    TRUST_HINT,
  ],
  [
    /^UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)/,
    "failed the TLS handshake: its certificate's issuer is unknown",
    `${TRUST_HINT} If that is a public authority, the server must send its intermediate certificates.`,
  ],
  [
    /^CERT_HAS_EXPIRED$/,
    'failed the TLS handshake: its certificate has expired',
    "Renew the certificate, and check this machine's clock.",
  ],
  [/^CERT_NOT_YET_VALID$/, 'failed the TLS handshake: its certificate is not valid yet', "Check this machine's clock."],
  [
    /^ERR_TLS_CERT_ALTNAME_INVALID$/,
    'failed the TLS handshake: its certificate is for another name',
    'Connect by a name that the certificate lists.',
  ],
  [
    /CERTIFICATE_REQUIRED/,
    'failed the TLS handshake: it wants a client certificate',
    "Add one in the server's settings.",
  ],
  [
    /ALERT_(?:UNKNOWN_CA|BAD_CERTIFICATE|CERTIFICATE_\w+)/,
    'failed the TLS handshake: it does not accept the client certificate',
    'Use one from an authority that the server trusts.',
  ],
  [
    /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/,
    'does not speak TLS on this port',
    'Use http:// in place of https://.',
  ],
  [
    /PROTOCOL_VERSION|UNSUPPORTED_PROTOCOL|HANDSHAKE_FAILURE/,
    'failed the TLS handshake: no version or cipher suits both sides',
    'Wirelens needs TLS 1.2 or later. A server may also say this when it wants a client certificate.',
  ],
  [
    /^HPE_HEADER_OVERFLOW$/,
    `sent headers beyond the limit of ${formatBytes(limits.headerBytes)}`,
    "Look at the server's cookies and other large headers.",
  ],
  [
    /^HPE_/,
    'did not answer in valid HTTP/1.1',
    'The raw reply is in the log. Check the port, and whether the server speaks only HTTP/2 or TLS.',
  ],
];

const PROXY_HINT =
  'Check the proxy in the settings, or HTTPS_PROXY and HTTP_PROXY. To go direct, list the host in NO_PROXY or set the proxy to "none".';

export const proxyRefusal = (proxy: URL, target: string, status: number): Failure => ({
  message: `The proxy ${proxy.host} refused a tunnel to ${target} with ${statusText(status)}.`,
  hint: status === 407 ? refusalHint({ http: { status, url: proxy.href, sent: [], received: [] } }) : PROXY_HINT,
});

export function networkFailure(error: unknown, url: URL, proxy?: URL): Failure {
  if (proxy) return { message: `The proxy failed: ${networkFailure(error, proxy).message}`, hint: PROXY_HINT };
  const detail = errorMessage(error).trim();
  // OpenSSL's reason is only in the message when the handshake fails during a write.
  const code = errorCode(error) === 'EPROTO' ? detail.toUpperCase().replaceAll(' ', '_') : (errorCode(error) ?? '');
  const [, what, hint] = NETWORK_FAILURES.find(([pattern]) => pattern.test(code)) ?? [];
  if (!what) return { message: `The request to ${url.host} failed: ${detail || code}` };
  const output = /ALTNAME|^HPE_/.test(code) ? detail : undefined;
  return { message: `${url.host} ${what}.`, hint, output, cause: code === 'ECONNREFUSED' ? 'gone' : undefined };
}
