// The built page, as both hosts serve it.
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { readPreferences } from '../engine/service/preferences';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // Monaco writes style attributes and elements.
  "style-src 'self' 'unsafe-inline'",
  "worker-src 'self'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  'media-src data: blob:',
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const SECURITY_HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

const CONTENT_TYPES: Record<string, string> = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.ttf': 'font/ttf',
  '.woff2': 'font/woff2',
};

/** No name starts with a dot or holds an escape, so no path leaves the build folder. */
const BUILT_PATH = /^(?:\/[\w-][\w.-]*)+$/;

export interface PageFile {
  body: Buffer<ArrayBuffer>;
  headers: Record<string, string>;
}

/** They come with the page, so that it is never drawn in the wrong theme first. */
function withPreferences(page: Buffer): Buffer<ArrayBuffer> {
  const value = JSON.stringify(readPreferences()).replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  return Buffer.from(page.toString().replace('<html', () => `<html data-preferences="${value}"`));
}

export async function readPageFile(pathname: string): Promise<PageFile | undefined> {
  const path = pathname === '/' ? '/index.html' : pathname;
  if (!BUILT_PATH.test(path)) return undefined;
  const body = await readFile(new URL(`../renderer${path}`, import.meta.url)).catch(() => undefined);
  const headers = {
    ...SECURITY_HEADERS,
    'content-type': CONTENT_TYPES[extname(path)] ?? 'application/octet-stream',
    // An asset's name holds a hash of its content.
    'cache-control': path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-store',
  };
  return body && { body: path === '/index.html' ? withPreferences(body) : body, headers };
}
