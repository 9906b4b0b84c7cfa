// A server that names itself by an absolute URL would lead the client round the tap.
import { Writable } from 'node:stream';

/** The endpoint event opens a stream, so it is not looked for further in. */
const SEARCHED_BYTES = 16_384;

export type Redirect = (url: string) => string;

/** Moves a URL on `from` to the origin `to`, and leaves the rest of its text alone. */
export const redirecting =
  (from: URL, to: string): Redirect =>
  (url) =>
    url.replace(/^(?:https?:)?\/\/[^/?#\\]*/i, (origin) =>
      URL.canParse(origin, from.href) && new URL(origin, from).origin === from.origin ? to : origin,
    );

/** Passes an event stream on to `sink`. It holds back only the data line of a legacy `endpoint` event, to redirect it. */
export function redirectEndpoint(sink: Writable, redirect: Redirect): Writable {
  let seen = '';
  let passed = 0;
  let searching = true;
  const release = (): Buffer => Buffer.from(seen.slice(passed, (passed = seen.length)), 'latin1');
  function search(chunk: Buffer): Buffer {
    seen += chunk.toString('latin1');
    const named = /^(?:\xef\xbb\xbf)?event: ?endpoint[\r\n]/m.test(seen);
    const line = /^(data: ?)([^\r\n]*)[\r\n]/m.exec(seen);
    searching = !line && seen.length < SEARCHED_BYTES;
    if (named && searching) return Buffer.alloc(0);
    const [, field = '', url = ''] = line ?? [];
    const start = (line?.index ?? 0) + field.length;
    if (named && start >= passed) seen = seen.slice(0, start) + redirect(url) + seen.slice(start + url.length);
    return release();
  }
  return new Writable({
    write(chunk: Buffer, _encoding, done) {
      if (sink.write(searching ? search(chunk) : chunk)) done();
      else sink.once('drain', done);
    },
    final(done) {
      sink.end(release());
      done();
    },
  });
}
