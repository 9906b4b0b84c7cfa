import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer as createProxy } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newServer } from '#shared/servers/target';
import { authority } from '../../../../e2e/support/certificates';
import { listen, openEngine, scratch } from '../../../../e2e/support/engine';
import { failureOf, failureText } from '../../system/failure';
import { openUpstream } from '../../features/tap/upstream';

const serveTls = async (options, handler = (_, response) => response.end()) =>
  (await listen(createServer(options, handler))).replace('http:', 'https:');

async function tapSays(target) {
  try {
    const upstream = await openUpstream(target);
    const [error] = await once(upstream.send('GET', '/', [['Host', upstream.url.host]]).end(), 'error');
    return upstream.explain(error);
  } catch (error) {
    return failureText(failureOf(error));
  }
}

/** Each case is the settings, and what both the client and the tap must say of them. */
async function expectBoth(url, cases) {
  for (const [network, ...words] of cases) {
    const { target } = newServer({ kind: 'url', url, network });
    const { failure } = (await openEngine().connect(target)).state().status;
    for (const said of [failureText(failure), await tapSays(target)])
      for (const word of words) expect.soft(said).toContain(word);
  }
}

test('a mistake in a file is named with the file', async () => {
  const folder = scratch();
  const ca = authority(folder);
  const [me, other, locked] = [ca.issue('me'), ca.issue('other'), ca.issue('locked', { passphrase: 'phrase-112233' })];
  const file = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));
  const made = (name, ...args) => file(name, execFileSync('openssl', args, { stdio: 'pipe' }));
  const lines = String(ca.cert).split('\n');
  const { certFile, keyFile } = me;
  await expectBoth(await serveTls(ca.issue('server')), [
    [{ certFile }, 'me.pem holds no private key', '--key'],
    [{ keyFile }, 'me.key is given without a client certificate'],
    [{ certFile, keyFile: join(folder, 'gone.key') }, 'client key could not be read', 'gone.key does not exist'],
    [{ certFile, keyFile: other.keyFile }, 'other.key does not belong to', 'me.pem'],
    [{ certFile: keyFile, keyFile: certFile }, 'swapped', 'me.key holds the key'],
    [
      { certFile: file('chain.pem', Buffer.concat([ca.cert, me.cert, me.key])) },
      'chain.pem begins with another certificate',
    ],
    [{ certFile: locked.certFile, keyFile: locked.keyFile }, 'locked.key is encrypted, and needs its passphrase'],
    [
      { certFile: locked.certFile, keyFile: locked.keyFile, passphrase: 'wrong-445566' },
      'locked.key',
      'does not open it',
    ],
    [{ certFile, keyFile: file('cut.key', me.key.subarray(0, 90)) }, 'cut.key is cut off'],
    [{ certFile, keyFile: made('key.der', 'pkey', '-in', keyFile, '-outform', 'der') }, 'key.der is a key in DER'],
    [
      { certFile: made('me.p12', 'pkcs12', '-export', '-in', certFile, '-inkey', keyFile, '-passout', 'pass:x') },
      'me.p12 is PKCS #12',
    ],
    [{ caFile: made('ca.der', 'x509', '-in', ca.certFile, '-outform', 'der') }, 'ca.der is a certificate in DER'],
    [{ caFile: file('cut.pem', ca.cert.subarray(0, 300)) }, 'cut.pem is cut off'],
    [{ caFile: file('gap.pem', me.cert + lines.toSpliced(3, 1).join('\n')) }, 'gap.pem is damaged: certificate 2 of 2'],
    [{ caFile: file('wide.pem', Buffer.from(`\ufeff${String(ca.cert)}`, 'utf16le')) }, 'wide.pem is in UTF-16'],
    [{ caFile: file('empty.pem', '') }, 'empty.pem is empty'],
    [{ caFile: ca.keyFile }, 'authority.key holds no certificate, only: PRIVATE KEY'],
    [{ caFile: folder }, `${folder} is a folder`],
  ]);
});

test('a certificate from another authority is told apart on each side, also through a proxy', async () => {
  const [ca, foreign] = [authority(scratch()), authority(scratch())];
  const filesOf = ({ certFile, keyFile }) => ({ caFile: ca.certFile, certFile, keyFile });
  const [me, stranger] = [filesOf(ca.issue('me')), filesOf(foreign.issue('stranger'))];
  const options = { ...ca.issue('server'), ca: ca.cert, requestCert: true };
  const url = await serveTls(options);
  const proxy = await listen(
    createProxy().on('connect', (_, socket) => {
      socket.on('error', () => {}).write('HTTP/1.1 200 Connection Established\r\n\r\n');
      socket.pipe(connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {})).pipe(socket);
    }),
  );
  const untrusted = `does not lead to an authority in the CA file ${foreign.certFile}`;
  await expectBoth(url, [
    [{ ...me, caFile: foreign.certFile }, untrusted, 'holds "CN=authority"'],
    [{ ...me, caFile: foreign.certFile, proxy }, untrusted],
    [{ ...me, caFile: me.certFile }, '"CN=me", which is no authority'],
    [stranger, `does not accept the client certificate ${stranger.certFile}`, 'issued by "CN=authority"'],
    [filesOf(ca.issue('old', { days: -1 })), 'old.pem', 'It expired on'],
  ]);
  const crashing = await serveTls(options, ({ socket }) => socket.end('HTTP/1.1 200'));
  await expectBoth(crashing, [[me, 'before the response was complete']]);
});

test('a certificate and its key may share a file, with Windows line ends and other text', async () => {
  const folder = scratch();
  const ca = authority(folder);
  const { cert, key } = ca.issue('me');
  const certFile = join(folder, 'both.pem');
  writeFileSync(
    certFile,
    ['Bag Attributes\n', key, 'subject=CN = me\n', cert, ca.cert].join('').replaceAll('\n', '\r\n'),
  );
  const url = await serveTls({ ...ca.issue('server'), ca: ca.cert, requestCert: true });
  const upstream = await openUpstream(
    newServer({ kind: 'url', url, network: { caFile: ca.certFile, certFile } }).target,
  );
  const [response] = await once(upstream.send('GET', '/', [['Host', upstream.url.host]]).end(), 'response');
  expect(response.resume().statusCode).toBe(200);
});
