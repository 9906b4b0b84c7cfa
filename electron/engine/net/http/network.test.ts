import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, it, vi } from 'vitest';
import { authority } from '../../../../e2e/support/certificates';
import { listen, openEngine, scratch, serveHttp, wirelens } from '../../../../e2e/support/engine';
import { Dialer, isPrivateAddress, PrivateAddressError } from './dial';
import { proxyFor } from './proxy';

function answer(incoming, response, body, headers = {}) {
  const { id, method } = JSON.parse(body || '{}');
  if (id === undefined) return response.writeHead(body ? 202 : 405).end();
  const peer = incoming.socket.getPeerCertificate?.().subject?.CN ?? incoming.headers.cookie ?? 'nobody';
  const result =
    method === 'server/discover'
      ? { supportedVersions: ['2026-07-28'] }
      : { tools: [], content: [{ type: 'text', text: peer }] };
  return response
    .writeHead(200, { 'content-type': 'application/json', ...headers })
    .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
}

const serveTls = async (options) =>
  (
    await listen(
      createTlsServer(options, async (incoming, response) => answer(incoming, response, await text(incoming))),
    )
  ).replace('http:', 'https:');

async function outcomeAt(url, network = {}, engine = openEngine()) {
  const server = await engine.connect({ kind: 'url', url, network });
  return server.state().status.failure?.message ?? (await server.call('whoami')).outcome.blocks[0].text;
}

/** Forwards to the loopback port that a request names, whatever the host. */
async function startProxy(login) {
  const seen = [];
  const allowed = (incoming) =>
    seen.push(`${incoming.method} ${incoming.url}`) &&
    incoming.headers['proxy-authorization'] === (login && `Basic ${btoa(login)}`);
  const proxy = createServer((incoming, response) => {
    if (!allowed(incoming)) return response.writeHead(407).end();
    const { port, pathname } = new URL(incoming.url);
    return incoming.pipe(
      request(
        { host: '127.0.0.1', port, path: pathname, method: incoming.method, headers: incoming.headers },
        (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  }).on('connect', (incoming, socket) => {
    if (!allowed(incoming)) return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    socket.on('error', () => {}).write('HTTP/1.1 200 Connection Established\r\n\r\n');
    socket.pipe(connect(Number(incoming.url.split(':')[1]), '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  return { url: await listen(proxy), seen };
}

describe('TLS', () => {
  it('trusts a private authority only when told to, and times the handshake', async () => {
    const ca = authority(scratch());
    const url = await serveTls(ca.issue('server'));
    expect(await outcomeAt(url)).toContain('issuer is unknown');
    const engine = openEngine();
    expect(await outcomeAt(url, { caFile: ca.certFile }, engine)).toBe('nobody');
    expect(readFileSync(engine.session.log.recording.file.path, 'utf8')).toMatch(
      /"timing":\{"connectMs":[\d.]+,"tlsMs":[\d.]+\}.*HTTP\/1.1 200 OK/,
    );
  });

  it('names each kind of bad certificate, and says aloud when it does not verify', async () => {
    const ca = authority(scratch());
    const trusted = { caFile: ca.certFile };
    expect(await outcomeAt(await serveTls(ca.issue('old', { days: -1 })), trusted)).toContain('has expired');
    expect(await outcomeAt(await serveTls(ca.issue('other', { names: 'DNS:other.test' })), trusted)).toContain(
      'for another name',
    );
    const selfSigned = await serveTls(ca);
    expect(await outcomeAt(selfSigned)).toContain('self-signed');
    expect(await outcomeAt(selfSigned, { caFile: ca.certFile.replace('.pem', '.crt') })).toContain(
      'CA file could not be read',
    );
    expect(await wirelens(['list', 'tools', selfSigned, '--insecure'])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('not verified'),
    });
  });

  it('presents a client certificate, and keeps its passphrase out of the recording', async () => {
    const ca = authority(scratch());
    const url = await serveTls({ ...ca.issue('server'), ca: ca.cert, requestCert: true });
    const { certFile, keyFile } = ca.issue('tester', { passphrase: 'phrase-112233' });
    const network = { caFile: ca.certFile, certFile, keyFile };
    expect(await outcomeAt(url, { caFile: ca.certFile })).toContain('wants a client certificate');
    expect(await outcomeAt(url, network)).toContain('needs its passphrase');
    const engine = openEngine();
    expect(await outcomeAt(url, { ...network, passphrase: 'phrase-112233' }, engine)).toBe('tester');
    expect(readFileSync(engine.session.log.recording.file.path, 'utf8')).not.toContain('112233');
  });
});

describe('a proxy', () => {
  it('carries http, and tunnels https, with each hop in the log and its password masked', async () => {
    const ca = authority(scratch());
    const proxy = await startProxy('me:proxy-445566');
    const withLogin = proxy.url.replace('//', '//me:proxy-445566@');
    const [plain, secure] = [await serveHttp(answer), await serveTls(ca.issue('server'))];
    const engine = openEngine();
    expect(await outcomeAt(plain, { proxy: withLogin }, engine)).toBe('nobody');
    expect(await outcomeAt(secure, { proxy: withLogin, caFile: ca.certFile }, engine)).toBe('nobody');
    expect([...new Set(proxy.seen)]).toEqual([`POST ${plain}/`, `CONNECT ${new URL(secure).host}`]);
    expect(engine.rows('method:CONNECT status:200')).toHaveLength(3);
    expect(readFileSync(engine.session.log.recording.file.path, 'utf8')).not.toMatch(
      new RegExp(`445566|${btoa('me:proxy-445566')}`),
    );
    expect(await outcomeAt(secure, { proxy: proxy.url })).toMatch(/The proxy .* refused a tunnel .* 407/);
  });

  it('is blamed when it is down', async () => {
    const down = createServer();
    const proxy = await listen(down);
    down.close();
    expect(await outcomeAt(await serveHttp(answer), { proxy })).toMatch(/^The proxy failed: .* refused the connection/);
  });

  it('comes from the environment, except for loopback and NO_PROXY', () => {
    for (const name of ['https_proxy', 'HTTPS_PROXY', 'npm_config_https_proxy'])
      vi.stubEnv(name, 'http://proxy.test:8080');
    for (const name of ['no_proxy', 'NO_PROXY', 'npm_config_no_proxy']) vi.stubEnv(name, '.internal.test');
    const chosen = (host, network = {}) => proxyFor(new URL(`https://${host}`), network)?.host;
    expect([
      chosen('mcp.test'),
      chosen('a.internal.test'),
      chosen('localhost'),
      chosen('[::1]'),
      chosen('mcp.test', { proxy: 'none' }),
    ]).toEqual(['proxy.test:8080', undefined, undefined, undefined, undefined]);
    expect(() => chosen('mcp.test', { proxy: 'socks5://proxy.test' })).toThrow('not an http or https URL');
  });
});

it("returns a load balancer's cookie, also after resuming", async () => {
  const url = await serveHttp((incoming, response, body) => {
    const opening = body.includes('"initialize"')
      ? { 'mcp-session-id': 'one', 'set-cookie': ['route=node-7; Path=/', 'other=1; Path=/elsewhere'] }
      : {};
    answer(incoming, response, body, opening);
  });
  const { connect: open, api } = openEngine();
  const server = await open(
    { kind: 'url', url, headers: [{ name: 'Cookie', value: 'mine=1' }] },
    { protocol: '2025-11-25' },
  );
  await api.disconnect(server.id);
  await api.resume(server.id);
  expect((await server.call('whoami')).outcome.blocks[0].text).toBe('mine=1; route=node-7');
});

describe('a request for public addresses only', () => {
  it('knows the private ranges', () => {
    const addresses = [
      '10.1.2.3',
      '172.31.0.1',
      '::1',
      '::ffff:127.0.0.1',
      'fd00::1',
      '172.32.0.1',
      '2001:db8::1',
      'example.test',
    ];
    expect(addresses.map(isPrivateAddress)).toEqual([true, true, true, true, true, false, false, false]);
  });

  it('does not go to a name that leads to loopback', async () => {
    const url = new URL((await serveHttp(answer)).replace('127.0.0.1', 'localhost'));
    const open = await new Dialer({}, url).prepare(url, { publicOnly: true });
    expect(await new Promise((done) => open().on('error', done).on('connect', done))).toBeInstanceOf(
      PrivateAddressError,
    );
  });
});
