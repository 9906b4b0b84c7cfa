import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Makes a private authority in `folder` with openssl, and returns how to issue certificates from it. */
export function authority(folder) {
  const openssl = (...args) => execFileSync('openssl', args, { cwd: folder, stdio: 'pipe' });
  const request = (name, ...more) =>
    openssl(
      'req',
      '-newkey',
      'ec',
      '-pkeyopt',
      'ec_paramgen_curve:P-256',
      '-keyout',
      `${name}.key`,
      '-subj',
      `/CN=${name}`,
      ...more,
    );
  const files = (name) => {
    const [certFile, keyFile] = ['pem', 'key'].map((extension) => join(folder, `${name}.${extension}`));
    return { certFile, keyFile, cert: readFileSync(certFile), key: readFileSync(keyFile) };
  };
  request('authority', '-nodes', '-x509', '-out', 'authority.pem');
  function issue(name, { names = 'IP:127.0.0.1', days = 1, passphrase = '' } = {}) {
    request(
      name,
      ...(passphrase ? ['-passout', `pass:${passphrase}`] : ['-nodes']),
      '-addext',
      `subjectAltName=${names}`,
      '-out',
      'request.csr',
    );
    openssl(
      'x509',
      '-req',
      '-in',
      'request.csr',
      '-CA',
      'authority.pem',
      '-CAkey',
      'authority.key',
      '-copy_extensions',
      'copy',
      '-days',
      String(days),
      '-out',
      `${name}.pem`,
    );
    return files(name);
  }
  return { ...files('authority'), issue };
}
