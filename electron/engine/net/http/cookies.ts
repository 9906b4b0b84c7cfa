import type { CookieJar } from 'tough-cookie';
import { headerValues, type Header } from '#shared/wire/http-head';

/** A connection's cookies. Most servers set none, and the library is loaded only for those that do. */
export class Cookies {
  #jar: Promise<CookieJar> | undefined;

  async store(url: URL, headers: Header[]): Promise<void> {
    for (const value of headerValues(headers, 'set-cookie')) {
      this.#jar ??= import('tough-cookie').then(({ CookieJar }) => new CookieJar(undefined, { looseMode: true }));
      (await this.#jar).setCookieSync(value, url.href, { ignoreError: true });
    }
  }

  async headerFor(url: URL): Promise<string> {
    return (await this.#jar)?.getCookieStringSync(url.href) ?? '';
  }

  async serialize(): Promise<string | undefined> {
    return this.#jar && JSON.stringify((await this.#jar).serializeSync());
  }

  restore(serialized: string): void {
    this.#jar = import('tough-cookie').then(({ CookieJar }) => CookieJar.deserializeSync(serialized));
  }
}
