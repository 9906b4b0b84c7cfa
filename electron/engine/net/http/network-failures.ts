// Why a request reached no server, and what to try.
import type { X509Certificate } from 'node:crypto';
import type { Failure } from '#shared/api/servers';
import { errorMessage, formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { refusalHint } from '#shared/wire/refusals';
import { errorCode } from '../../system/files';
import { statusText } from './failures';
import type { CertificateFile } from './tls-files';

const TRUST_HINT = "Add the authority's certificate as an extra CA in the server's settings.";

const HANG_UP = /^(?:ECONNRESET|EPIPE)$/;

export const isHangUp = (error: unknown): boolean => HANG_UP.test(errorCode(error) ?? '');

/** By Node's error code: what failed, said of the host, and what to try. */
type Known = [code: RegExp, what: string, hint: string];

const HANDSHAKE_FAILURES: Known[] = [
  [/SELF_SIGNED/, 'its certificate is self-signed, or from an authority that is not trusted', TRUST_HINT],
  [
    /^UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)|^CERT_SIGNATURE_FAILURE$/,
    "its certificate's issuer is unknown",
    `${TRUST_HINT} If that is a public authority, the server must send its intermediate certificates.`,
  ],
  [/^CERT_HAS_EXPIRED$/, 'its certificate has expired', "Renew the certificate, and check this machine's clock."],
  [/^CERT_NOT_YET_VALID$/, 'its certificate is not valid yet', "Check this machine's clock."],
  [
    /^ERR_TLS_CERT_ALTNAME_INVALID$/,
    'its certificate is for another name',
    'Connect by a name that the certificate lists.',
  ],
  [/CERTIFICATE_REQUIRED|ALERT_BAD_CERTIFICATE/, 'it wants a client certificate', "Add one in the server's settings."],
  [
    /PROTOCOL_VERSION|UNSUPPORTED_PROTOCOL|HANDSHAKE_FAILURE/,
    'no version or cipher suits both sides',
    'Wirelens needs TLS 1.2 or later. A server may also say this when it wants a client certificate.',
  ],
];

const NETWORK_FAILURES: Known[] = [
  [/^ECONNREFUSED$/, 'refused the connection', 'Check that the server is running, and on this port.'],
  [/^(?:ENOTFOUND|EAI_AGAIN)$/, 'could not be looked up by name', 'Check its spelling, your network and any VPN.'],
  [
    /^(?:ETIMEDOUT|E(?:HOST|NET)UNREACH|EADDRNOTAVAIL)$/,
    'could not be reached',
    'Check your network, any VPN or firewall, and whether you need a proxy.',
  ],
  [
    HANG_UP,
    'closed the connection before the response was complete',
    "Look at the server's own log. It may have crashed, or it may expect https or a client certificate.",
  ],
  [
    /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/,
    'does not speak TLS on this port',
    'Use http:// in place of https://.',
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
  ...HANDSHAKE_FAILURES.map(([code, why, hint]): Known => [code, `failed the TLS handshake: ${why}`, hint]),
];

/** The files with which a socket was opened. */
export interface TlsUse {
  authorities?: CertificateFile;
  identity?: CertificateFile;
  /** The server has sent data on such a socket, so it accepts the client certificate. */
  answered: boolean;
}

type Explanation = [what: string, hint: string];

const oneLine = (name = ''): string => `"${name.replaceAll('\n', ', ')}"`;
const hasExpired = ({ validTo }: X509Certificate): boolean => Date.parse(validTo) < Date.now();

function blameAuthorities(code: string, { path, certificates }: CertificateFile): Explanation | undefined {
  const [first] = certificates;
  if (code === 'CERT_HAS_EXPIRED' && certificates.every(hasExpired))
    return [
      `failed the TLS handshake: the authority in ${path} expired on ${first.validTo}`,
      'Get its current certificate.',
    ];
  if (code === 'UNABLE_TO_GET_ISSUER_CERT')
    return [
      `failed the TLS handshake: the chain of its certificate ends before a root authority`,
      `Add the root authority's certificate to the CA file ${path}.`,
    ];
  if (!/SELF_SIGNED|^UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)|^CERT_SIGNATURE_FAILURE$/.test(code)) return undefined;
  const held = `${oneLine(first.subject)}${certificates.length > 1 ? ` and ${certificates.length - 1} more` : ''}`;
  return [
    `failed the TLS handshake: its certificate does not lead to an authority in the CA file ${path}`,
    certificates.some(({ ca }) => ca)
      ? `That file holds ${held}. Give the authority that signed the server's certificate, with any intermediate that the server does not send.`
      : `That file holds ${held}, which is no authority. Give the certificate of the authority that signed the server's.`,
  ];
}

function blameIdentity(code: string, { path, certificates: [own] }: CertificateFile): Explanation | undefined {
  const advice = hasExpired(own)
    ? `It expired on ${own.validTo}, so renew it.`
    : `It was issued by ${oneLine(own.issuer)}. Check that the server trusts that authority.`;
  if (/ALERT_(?:UNKNOWN_CA|DECRYPT_ERROR|ACCESS_DENIED|(?:BAD|UNSUPPORTED)_CERTIFICATE|CERTIFICATE_)/.test(code))
    return [`failed the TLS handshake: it does not accept the client certificate ${path}`, advice];
  // Node's servers, among others, hang up without an alert. So does one that crashes, so this is not certain.
  if (HANG_UP.test(code))
    return [
      `closed the connection without an answer, as a server may that does not accept the client certificate ${path}`,
      `${advice} Otherwise look at the server's own log.`,
    ];
  return undefined;
}

const PROXY_HINT =
  'Check the proxy in the settings, or HTTPS_PROXY and HTTP_PROXY. To go direct, list the host in NO_PROXY or set the proxy to "none".';

export const proxyRefusal = (proxy: URL, target: string, status: number): Failure => ({
  message: `The proxy ${proxy.host} refused a tunnel to ${target} with ${statusText(status)}.`,
  hint: status === 407 ? refusalHint({ http: { status, url: proxy.href, sent: [], received: [] } }) : PROXY_HINT,
});

export function networkFailure(error: unknown, url: URL, proxy?: URL, tls?: TlsUse): Failure {
  if (proxy) return { message: `The proxy failed: ${networkFailure(error, proxy).message}`, hint: PROXY_HINT };
  const detail = errorMessage(error).trim();
  // OpenSSL's reason is only in the message when the handshake fails during a write.
  const code = errorCode(error) === 'EPROTO' ? detail.toUpperCase().replaceAll(' ', '_') : (errorCode(error) ?? '');
  const blamed =
    (tls?.authorities && blameAuthorities(code, tls.authorities)) ??
    (tls?.identity && !tls.answered ? blameIdentity(code, tls.identity) : undefined);
  if (blamed) return { message: `${url.host} ${blamed[0]}.`, hint: blamed[1] };
  const [, what, hint] = NETWORK_FAILURES.find(([pattern]) => pattern.test(code)) ?? [];
  if (!what) return { message: `The request to ${url.host} failed: ${detail || code}` };
  const output = /ALTNAME|^HPE_/.test(code) ? detail : undefined;
  return { message: `${url.host} ${what}.`, hint, output, cause: code === 'ECONNREFUSED' ? 'gone' : undefined };
}
