import type { ServerConfig } from '#shared/servers/config';

/** Names servers in the log by their latest names. Of two with one name, the second is `name (2)`. */
export class ServerLabels {
  renamings = 0;
  readonly #byId = new Map<string, { name: string; label: string }>();
  /** In lower case, as the filter reads them. */
  readonly #taken = new Set<string>();

  of(id: string): string {
    return this.#byId.get(id)?.label ?? '';
  }

  /** The name that a server's label was made from, if it is in the log. */
  nameOf(id: string): string | undefined {
    return this.#byId.get(id)?.name;
  }

  take({ id, name }: Pick<ServerConfig, 'id' | 'name'>): void {
    const earlier = this.#byId.get(id);
    if (earlier?.name === name) return;
    if (earlier) {
      this.#taken.delete(earlier.label.toLowerCase());
      this.renamings++;
    }
    let label = name;
    for (let count = 2; this.#taken.has(label.toLowerCase()); count++) label = `${name} (${count})`;
    this.#taken.add(label.toLowerCase());
    this.#byId.set(id, { name, label });
  }
}
