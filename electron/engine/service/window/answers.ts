import type { Need } from '#shared/api/servers';
import type { ServerConfig } from '#shared/servers/config';

/** What the person typed for one server. It is kept while the app runs, through failures too, and stored nowhere. */
export class Answers {
  readonly values: Record<string, string> = {};
  readonly #needs = new Map<string, Need>();

  /** A need that `typed` leaves out keeps its earlier answer. */
  take(needs: Need[], typed: Record<string, string>): void {
    Object.assign(this.values, typed);
    // A secret of the settings is kept with them, and changed there.
    for (const need of needs) if (!need.key.startsWith('secret:')) this.#needs.set(need.key, need);
  }

  /** The answered needs that the settings still name. */
  given({ target }: ServerConfig): Need[] {
    return [...this.#needs.values()].filter(({ label }) => JSON.stringify(target).includes(label));
  }

  /** The same, to be asked again. An answer is shown unless it is a secret. */
  again(config: ServerConfig, mask: (text: string) => string): Need[] {
    return this.given(config).map((need) => {
      const value = this.values[need.key] ?? '';
      return { ...need, earlier: { value: need.secret || mask(value) !== value ? undefined : value } };
    });
  }
}
