import { unescape } from 'node:querystring';
import { getProxyForUrl } from 'proxy-from-env';
import type { NetworkSettings } from '#shared/servers/config';
import type { Header } from '#shared/wire/http-head';
import { failed } from '../../system/failure';

const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

/** The server's own proxy, or else the environment's, which loopback addresses never use. */
export function proxyFor(url: URL, { proxy }: NetworkSettings): URL | undefined {
  const named = proxy || (LOOPBACK.test(url.hostname) ? '' : getProxyForUrl(url.href));
  if (named === '' || named === 'none') return undefined;
  const address = named.includes('://') ? named : `http://${named}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  const hint = 'Give one like http://proxy.example.com:8080 in the settings or with --proxy, or "none" to go direct.';
  throw failed(
    `The proxy in ${proxy ? "the server's settings" : 'your environment'} is not an http or https URL.`,
    hint,
  );
}

/** The credentials in a URL, as the header of this name. */
export function loginHeader(name: string, { username, password }: URL): Header[] {
  const login = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
  return username || password ? [[name, `Basic ${login}`]] : [];
}
