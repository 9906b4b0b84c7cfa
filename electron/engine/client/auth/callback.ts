// Where the browser comes back to after a sign-in.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Failure } from '#shared/api/servers';
import { formatDuration } from '#shared/format';
import { failed } from '../../system/failure';
import { errorCode } from '../../system/files';
import { listenOnLoopback } from '../../system/loopback';

const PERSON_WAIT_MS = 600_000;
const STYLE =
  ':root{color-scheme:light dark}body{margin:0;min-height:100vh;display:grid;place-content:center;font:15px/1.5 system-ui,sans-serif}' +
  'main{max-width:30rem;padding:2rem;overflow-wrap:anywhere}h1{margin:.25rem 0;font-size:1.4rem}p{margin:0;opacity:.7}';

function show(response: ServerResponse, status: number, title: string, text: string): void {
  const escaped = text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
  response.writeHead(status, {
    'Content-Type': 'text/html; charset=utf-8',
    'Content-Security-Policy': "default-src 'none'; style-src 'unsafe-inline'",
    'Referrer-Policy': 'no-referrer',
    'Cache-Control': 'no-store',
    Connection: 'close',
  });
  response.end(
    `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>${title} · Wirelens</title>` +
      `<style>${STYLE}</style><main><p>Wirelens</p><h1>${title}</h1><p>${escaped}</p></main></html>`,
  );
}

export class Callback {
  readonly state = randomBytes(24).toString('base64url');
  url = '';
  readonly #server = createServer((request, response) => this.#handle(request, response));
  #receive: ((parameters: URLSearchParams) => void) | undefined;
  /** The tabs that wait to be told how the sign-in ended. A reload adds one. */
  readonly #waiting = new Set<ServerResponse>();
  #timer: NodeJS.Timeout | undefined;

  static async open(port = 0): Promise<Callback> {
    const callback = new Callback();
    const origin = await listenOnLoopback(callback.#server, port).catch(({ cause }: Error) => {
      const message = `The callback cannot listen on port ${port} (${errorCode(cause)}).`;
      throw failed(message, 'Stop what uses that port, or set another callback port.');
    });
    callback.url = `${origin}/callback`;
    return callback;
  }

  #handle({ url = '', method, headers }: IncomingMessage, response: ServerResponse): void {
    if (`http://${headers.host}/callback` !== this.url)
      return show(response, 403, 'Wrong address', `This page is served at ${this.url} only.`);
    const [, query] = /^\/callback\?(.*)/.exec(url) ?? [];
    if (method !== 'GET' || query === undefined)
      return show(response, 404, 'Nothing here', 'Wirelens is waiting for a sign-in to finish.');
    const parameters = new URLSearchParams(query);
    if (!this.#receive || parameters.get('state') !== this.state) {
      return show(
        response,
        400,
        'This is not the sign-in that Wirelens started',
        'Its state parameter does not match, so it was ignored. Start again from Wirelens.',
      );
    }
    this.#waiting.add(response.once('close', () => this.#waiting.delete(response)));
    this.#receive(parameters);
  }

  /** Resolves with the first answer that has the right state. Its page goes on loading until `close`. */
  wait(): Promise<URLSearchParams> {
    return new Promise((resolve, reject) => {
      const message = `The browser did not come back in ${formatDuration(PERSON_WAIT_MS)}.`;
      const hint = `Check that the client may redirect to ${this.url}.`;
      this.#timer = setTimeout(() => reject(failed(message, hint)), PERSON_WAIT_MS);
      this.#receive = resolve;
    });
  }

  /** Tells the browser how the sign-in ended. */
  async close(failure?: Failure): Promise<void> {
    clearTimeout(this.#timer);
    this.#receive = undefined;
    const shown = Array.from(this.#waiting, (response) => {
      if (failure) show(response, 400, 'The sign-in failed', `${failure.message} ${failure.hint ?? ''}`);
      else show(response, 200, 'You are signed in', 'You can close this tab and go back to Wirelens.');
      return once(response, 'close');
    });
    await Promise.allSettled(shown);
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
