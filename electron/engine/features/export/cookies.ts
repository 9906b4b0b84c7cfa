import { headerValues, type Header } from '#shared/wire/http-head';
import type { Log } from '../../model/log';
import { headIn } from '../../model/payloads';

const nameOf = (pair: string): string => pair.slice(0, Math.max(0, pair.indexOf('='))).trim();

/** Tells the cookies that a person configured from those that the server set, which a script gets from the live one. */
export class CookieOrigins {
  /** By session and name, the first row whose response set the cookie. */
  readonly #setAt = new Map<string, number>();
  #scanned = 0;

  constructor(private readonly log: Log) {}

  #keyOf(row: number, name: string): string {
    return `${this.log.index.conversationOf(row)?.sessionKey} ${name}`;
  }

  setBy(row: number): string[] {
    const { headers = [] } = headIn(this.log, row, 'responseHead') ?? {};
    return headerValues(headers, 'set-cookie').map(nameOf);
  }

  /** The pairs among the request's `headers` that no earlier response had set. */
  configured(row: number, headers: Header[]): string[] {
    const pairs = headerValues(headers, 'cookie').flatMap((value) => value.split(/; */));
    while (pairs.length > 0 && this.#scanned < row) {
      for (const name of this.setBy(++this.#scanned)) {
        const key = this.#keyOf(this.#scanned, name);
        if (!this.#setAt.has(key)) this.#setAt.set(key, this.#scanned);
      }
    }
    return pairs.filter((pair) => (this.#setAt.get(this.#keyOf(row, nameOf(pair))) ?? row) >= row);
  }
}
