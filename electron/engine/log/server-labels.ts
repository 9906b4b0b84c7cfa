import type { ServerConfig } from '#shared/servers/config';

/** Names servers in the log, so that two of one name can be told apart: the second is `name (2)`. */
export class ServerLabels {
  /** By label, in lower case as the filter reads it, the id of its server. */
  readonly #owners = new Map<string, string>();

  of({ id, name }: ServerConfig): string {
    for (let count = 1; ; count++) {
      const label = count === 1 ? name : `${name} (${count})`;
      if ((this.#owners.get(label.toLowerCase()) ?? id) !== id) continue;
      this.#owners.set(label.toLowerCase(), id);
      return label;
    }
  }
}
