// Reads the TLS files of a server. OpenSSL names no file in its errors, and skips a damaged authority without a word.
import type { KeyObject, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { NetworkSettings } from '#shared/servers/config';
import { failed, tried, type FailureError } from '../../system/failure';
import { describeFileError } from '../../system/files';
import { nodeCrypto } from '../../system/node-crypto';

export interface CertificateFile {
  path: string;
  pem: string;
  certificates: [X509Certificate, ...X509Certificate[]];
}

interface PemFile {
  path: string;
  /** What it is for and its path, to begin a sentence with. */
  name: string;
  pem: string;
  certificates: string[];
  key: string | undefined;
  labels: string[];
}

const BLOCK = /-----BEGIN ([^-\r\n]+)-----(?:(?!-----)[^])*-----END \1-----/g;
const PASSPHRASE_HINT = "Give it in the server's settings, or on the command line in WIRELENS_KEY_PASSPHRASE.";

function notPem(name: string, bytes: Buffer): FailureError {
  const { createPrivateKey, X509Certificate } = nodeCrypto();
  const convert = (format: string, command: string) =>
    failed(`${name} is ${format}, not PEM.`, `Convert it: openssl ${command} -in FILE -out NEW.pem`);
  if (bytes.length === 0) return failed(`${name} is empty.`);
  // A sequence that begins with the version, 3.
  if (/^30(?:80|81..|82.{4})020103/.test(bytes.toString('hex', 0, 8))) return convert('PKCS #12', 'pkcs12 -nodes');
  if (tried(() => new X509Certificate(bytes))) return convert('a certificate in DER', 'x509 -inform der');
  const keyTypes = ['pkcs8', 'pkcs1', 'sec1'] as const;
  if (keyTypes.some((type) => tried(() => createPrivateKey({ key: bytes, format: 'der', type }))))
    return convert('a key in DER', 'pkey -inform der');
  if (bytes.toString('utf16le').includes('-----BEGIN ')) return failed(`${name} is in UTF-16.`, 'Save it as UTF-8.');
  return failed(`${name} is not in PEM format.`, 'A PEM file is text with a "-----BEGIN" line.');
}

function readPem(path: string, what: string): PemFile {
  let bytes;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw failed(`The ${what} could not be read. ${describeFileError(error, path)}`);
  }
  const [name, pem] = [`The ${what} ${path}`, bytes.toString()];
  if (!/-----(?:BEGIN|END) /.test(pem)) throw notPem(name, bytes);
  const stray = /-----(BEGIN|END) /.exec(pem.replace(BLOCK, ''))?.[1];
  if (stray)
    throw failed(
      `${name} is cut off: a "-----${stray}" line has no "-----${stray === 'END' ? 'BEGIN' : 'END'}" line to match.`,
      'Copy the whole file again.',
    );
  const blocks = Array.from(pem.matchAll(BLOCK), ([text, label = '']) => ({ text, label }));
  return {
    path,
    name,
    pem,
    certificates: blocks.filter(({ label }) => label.endsWith('CERTIFICATE')).map(({ text }) => text),
    key: blocks.find(({ label }) => label.endsWith('PRIVATE KEY'))?.text,
    labels: [...new Set(blocks.map(({ label }) => label))],
  };
}

const lacks = ({ name, labels }: PemFile, wanted: string, hint: string) =>
  failed(`${name} holds no ${wanted}, only: ${labels.join(', ')}.`, hint);

function certificatesIn(file: PemFile, hint: string): CertificateFile {
  const [first, ...rest] = file.certificates.map((block, at, all) => {
    const certificate = tried(() => new (nodeCrypto().X509Certificate)(block));
    if (certificate) return certificate;
    const which = all.length > 1 ? `certificate ${at + 1} of ${all.length}` : 'its certificate';
    throw failed(
      `${file.name} is damaged: ${which} cannot be read.`,
      'Copy the whole file again, with its line breaks.',
    );
  });
  if (!first) throw lacks(file, 'certificate', hint);
  return { path: file.path, pem: file.pem, certificates: [first, ...rest] };
}

export const readAuthorities = (path: string, what = 'CA file'): CertificateFile =>
  certificatesIn(readPem(path, what), "Give the authority's certificate.");

function openKey({ name }: PemFile, key: string, passphrase: string | undefined): KeyObject {
  const opened = tried(() => nodeCrypto().createPrivateKey({ key, passphrase: passphrase ?? '' }));
  if (opened) return opened;
  if (/BEGIN ENCRYPTED |^Proc-Type:.*ENCRYPTED/m.test(key))
    throw passphrase
      ? failed(`${name} is encrypted, and the passphrase does not open it.`, `Check the passphrase. ${PASSPHRASE_HINT}`)
      : failed(`${name} is encrypted, and needs its passphrase.`, PASSPHRASE_HINT);
  const hint = 'Give the key with which the certificate was requested.';
  throw key.includes('BEGIN OPENSSH ')
    ? failed(`${name} holds an SSH key, which TLS cannot use.`, hint)
    : failed(`${name} is damaged: its key cannot be read.`, 'Copy the whole file again, with its line breaks.');
}

/** The client certificate and its key, which is in the same file unless `keyFile` is set. */
export function readIdentity({ certFile, keyFile, passphrase }: NetworkSettings) {
  if (!certFile) {
    if (!keyFile) return undefined;
    throw failed(
      `The client key ${keyFile} is given without a client certificate.`,
      "Name the certificate's file in the server's settings, or with --cert.",
    );
  }
  const ofCertificate = readPem(certFile, 'client certificate');
  const ofKey = keyFile ? readPem(keyFile, 'client key') : ofCertificate;
  if (!ofKey.key && ofKey.certificates.length > 0 && ofCertificate.key && ofCertificate.certificates.length === 0)
    throw failed(
      `The client certificate and key are swapped: ${certFile} holds the key, and ${keyFile} the certificate.`,
      'Exchange the two.',
    );
  const file = certificatesIn(ofCertificate, 'Give the certificate that the authority issued.');
  if (!ofKey.key) throw lacks(ofKey, 'private key', "Name the key's file in the server's settings, or with --key.");
  const key = openKey(ofKey, ofKey.key, passphrase);
  const position = file.certificates.findIndex((certificate) => certificate.checkPrivateKey(key));
  if (position < 0)
    throw failed(
      `The key in ${ofKey.path} does not belong to the client certificate in ${certFile}.`,
      'Give the key with which the certificate was requested.',
    );
  if (position > 0)
    throw failed(
      `${ofCertificate.name} begins with another certificate than the key's, which is number ${position + 1}.`,
      'Put your own certificate first, and its authorities after it.',
    );
  return { file, key: ofKey.key };
}
