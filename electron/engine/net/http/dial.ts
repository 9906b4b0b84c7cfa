// Opens the socket of one exchange, with the server's TLS settings.

import { BlockList, connect, isIP, type LookupFunction, type Socket } from 'node:net';
import type { ConnectionOptions, SecureContext } from 'node:tls';
import { errorMessage } from '#shared/format';
import type { NetworkSettings } from '#shared/servers/config';
import { failed, FailureError } from '../../system/failure';
import { hostOf, portOf } from './address';
import type { TlsUse } from './network-failures';
import { readAuthorities, readIdentity } from './tls-files';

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

export interface DialOptions {
  /** A tunnel through a proxy, in place of a new connection. */
  over?: Socket;
  /** Refuses a private or loopback address. */
  publicOnly?: boolean;
}

/** Opens a socket. `tls` is what explains a failure on it. */
export type SocketOpener = (() => Socket) & { tls?: TlsUse };

interface Secure {
  context: SecureContext;
  use: TlsUse;
}

export class Dialer {
  readonly #prepared = new Map<boolean, Secure>();

  constructor(
    private readonly settings: NetworkSettings,
    private readonly serverUrl: URL,
  ) {}

  #secure(tls: typeof import('node:tls'), isServer: boolean): Secure {
    const { caFile, passphrase } = this.settings;
    const authorities = caFile ? readAuthorities(caFile) : undefined;
    const identity = isServer ? readIdentity(this.settings) : undefined;
    // Naming any authority replaces Node's own list, so that list is repeated.
    const extra = authorities && process.env.NODE_EXTRA_CA_CERTS;
    const usual = extra ? [readAuthorities(extra, 'NODE_EXTRA_CA_CERTS file').pem] : [];
    const ca = authorities && [...tls.rootCertificates, ...usual, authorities.pem];
    try {
      const context = tls.createSecureContext({ ca, cert: identity?.file.pem, key: identity?.key, passphrase });
      return { context, use: { authorities, identity: identity?.file, answered: false } };
    } catch (error) {
      throw failed(
        `TLS cannot be set up with ${identity?.file.path ?? caFile}: ${errorMessage(error)}`,
        'The file is well formed, but OpenSSL refuses it, as it does a short key or a weak signature.',
      );
    }
  }

  /** Returns how to open the socket. The client certificate and "do not verify" are for the server's own host alone. */
  async prepare(url: URL, { over, publicOnly }: DialOptions = {}): Promise<SocketOpener> {
    const host = hostOf(url);
    if (publicOnly && isPrivateAddress(host)) throw new PrivateAddressError(host);
    const address = { host, port: portOf(url), noDelay: true, lookup: publicOnly ? lookUpPublic : undefined };
    if (url.protocol !== 'https:') return () => connect(address);
    const tls = await import('node:tls');
    const isServer = url.hostname === this.serverUrl.hostname;
    const { context, use } = this.#prepared.get(isServer) ?? this.#secure(tls, isServer);
    this.#prepared.set(isServer, { context, use });
    const options: ConnectionOptions = {
      ...address,
      socket: over,
      secureContext: context,
      servername: isIP(host) ? undefined : host,
      ALPNProtocols: ['http/1.1'],
      rejectUnauthorized: !(isServer && this.settings.insecure),
    };
    function open() {
      const socket = tls.connect(options);
      for (const event of ['error', 'end', 'close']) socket.once(event, () => (use.answered ||= socket.bytesRead > 0));
      return socket;
    }
    return Object.assign(open, { tls: use });
  }
}
