// Opens the socket of one exchange, with the server's TLS settings.

import { readFileSync } from 'node:fs';
import { BlockList, connect, isIP, type LookupFunction, type Socket } from 'node:net';
import type { ConnectionOptions, SecureContext } from 'node:tls';
import { errorMessage } from '#shared/format';
import type { NetworkSettings } from '#shared/servers/config';
import { FailureError } from '../failure';
import { describeFileError } from '../files';
import { hostOf, portOf } from './address';

const PRIVATE_RANGES =
  '0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 ::/127 fc00::/7 fe80::/10';
const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
let privateRanges: BlockList | undefined;

/** Loopback, private and link-local addresses, also when written as IPv4 inside IPv6. */
export function isPrivateAddress(address: string): boolean {
  if (!privateRanges) {
    privateRanges = new BlockList();
    for (const [network = '', bits] of PRIVATE_RANGES.split(' ').map((range) => range.split('/'))) {
      privateRanges.addSubnet(network, Number(bits), familyOf(network));
    }
  }
  return isIP(address) !== 0 && privateRanges.check(address, familyOf(address));
}

export class PrivateAddressError extends FailureError {
  constructor(readonly host: string) {
    super({
      message: `${host} is a private or loopback address, and a public server asked for a request to it. None was sent.`,
    });
  }
}

/** Judges the very addresses that the socket will use, so that a name cannot change its answer in between. */
const lookUpPublic: LookupFunction = (hostname, options, done) =>
  process.getBuiltinModule('node:dns').lookup(hostname, options, (error, found, family) => {
    const addresses = typeof found === 'string' ? [found] : (found ?? []).map(({ address }) => address);
    done(error ?? (addresses.some(isPrivateAddress) ? new PrivateAddressError(hostname) : null), found, family);
  });

function readPem(path: string, what: string): Buffer {
  try {
    const pem = readFileSync(path);
    if (pem.includes('-----BEGIN ')) return pem;
  } catch (error) {
    throw new FailureError({ message: `The ${what} could not be read. ${describeFileError(error, path)}` });
  }
  throw new FailureError({
    message: `The ${what} ${path} is not in PEM format.`,
    hint: 'Convert it with openssl: the file must have a "-----BEGIN" line.',
  });
}

export interface DialOptions {
  /** A tunnel through a proxy, in place of a new connection. */
  over?: Socket;
  /** Refuses a private or loopback address. */
  publicOnly?: boolean;
}

export class Dialer {
  readonly #contexts = new Map<boolean, SecureContext>();

  constructor(
    private readonly settings: NetworkSettings,
    private readonly serverUrl: URL,
  ) {}

  #context(tls: typeof import('node:tls'), isServer: boolean): SecureContext {
    const { caFile, certFile, keyFile, passphrase } = this.settings;
    // Naming any authority replaces Node's own list, so that list is repeated.
    const extra = caFile
      ? [caFile, process.env.NODE_EXTRA_CA_CERTS ?? []].flat().map((path) => readPem(path, 'CA file'))
      : undefined;
    const identity =
      isServer && certFile
        ? { cert: readPem(certFile, 'client certificate'), key: readPem(keyFile || certFile, 'client key'), passphrase }
        : {};
    try {
      return tls.createSecureContext({ ca: extra && [...tls.rootCertificates, ...extra], ...identity });
    } catch (error) {
      throw new FailureError({
        message: `The client certificate cannot be used: ${errorMessage(error)}`,
        hint: 'Check that the key belongs to the certificate, and its passphrase.',
      });
    }
  }

  /** Returns how to open the socket. The client certificate and "do not verify" are for the server's own host alone. */
  async prepare(url: URL, { over, publicOnly }: DialOptions = {}): Promise<() => Socket> {
    const host = hostOf(url);
    if (publicOnly && isPrivateAddress(host)) throw new PrivateAddressError(host);
    const address = { host, port: portOf(url), noDelay: true, lookup: publicOnly ? lookUpPublic : undefined };
    if (url.protocol !== 'https:') return () => connect(address);
    const tls = await import('node:tls');
    const isServer = url.hostname === this.serverUrl.hostname;
    const secureContext = this.#contexts.get(isServer) ?? this.#context(tls, isServer);
    this.#contexts.set(isServer, secureContext);
    const options: ConnectionOptions = {
      ...address,
      socket: over,
      secureContext,
      servername: isIP(host) ? undefined : host,
      ALPNProtocols: ['http/1.1'],
      rejectUnauthorized: !(isServer && this.settings.insecure),
    };
    return () => tls.connect(options);
  }
}
