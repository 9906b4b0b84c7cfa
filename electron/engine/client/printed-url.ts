// Notices a command that serves HTTP, and so will never answer on stdio.
import type { Failure } from '#shared/api/servers';
import { excerpt, type Masker } from '../system/failure';

/** How long after the announcement the server is tried the older way too, and how long it then has to answer. */
const HURRY_MS = 400;
const SILENCE_MS = 1000;

const LOCAL_URL = /https?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d+(?:\/[\w./-]*[\w/])?/;
const SERVES = /\b(?:listening|running|serving|started|starting|available|ready|server url|endpoint)\b/i;
/** A bridge names the server behind it, and may wait long for that or for a sign-in. */
const BRIDGES = /connect|proxy|upstream|remote|backend|callback|oauth|stdio/i;

export interface Offer {
  failure: Failure;
  /** It announced an MCP endpoint. Any other address may be the dashboard of a server that starts slowly. */
  sure: boolean;
}

export class PrintedUrl {
  /** Resolves when waiting for an answer to the probe alone has become pointless. */
  readonly hurry: Promise<void>;
  #hurry = (): void => {};
  #offer: Offer | undefined;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(
    private readonly mask: Masker,
    private readonly onOffer: (offer: Offer) => void,
  ) {
    this.hurry = new Promise((resolve) => (this.#hurry = resolve));
  }

  /** Takes a line of stdout or stderr that is no message. */
  read(printed: string): void {
    if (this.#stopped || this.#offer?.sure || !printed.includes('://')) return;
    const line = printed.replace(/\x1b\[[\d;]*\w/g, '').trim();
    const [address] = LOCAL_URL.exec(line) ?? [];
    const words = line.replace(LOCAL_URL, '');
    if (!address || !URL.canParse(address) || BRIDGES.test(words) || (words !== '' && !SERVES.test(words))) return;
    const sure = /\/(?:mcp|sse)\/?$/.test(address) && !/\balso\b/i.test(words);
    if (this.#offer && !sure) return;
    const url = address.replace('0.0.0.0', '127.0.0.1').replace('[::]', '[::1]');
    const endpoint = new URL(url).pathname === '/' ? `its endpoint, most often ${new URL('/mcp', url).href},` : url;
    const offer = (this.#offer = {
      sure,
      failure: {
        message: `The command has not answered on stdio, and says that it listens at ${url}.`,
        hint: `If it serves MCP over HTTP, start it yourself and give ${endpoint} in place of the command, or look for an option that selects stdio. If it is only slow to start, raise the timeout.`,
        output: excerpt(line, 300, this.mask),
        suggestedUrl: url,
      },
    });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#hurry();
      // A timer runs before waiting input is read, and an answer may be in that.
      this.#timer = setTimeout(() => setImmediate(() => this.#stopped || this.onOffer(offer)), SILENCE_MS);
    }, HURRY_MS);
  }

  /** The server has spoken on stdio, or is gone. */
  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }
}
