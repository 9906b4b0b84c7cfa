// A value may be recorded before anything shows that it is a secret. The file is then searched for it again.
import type { Found } from '#shared/secrets/found';
import type { Work } from '#shared/work';
import { pace } from '../../system/operation';
import type { LineFile } from '../file';
import type { Vault } from './vault';

/** Traffic may bring a new secret in every message, so searching gets only a small share of the time. */
const REST_FACTOR = 10;

/** The known secrets that stand readable in the file. */
export function* knownSecretsIn(file: LineFile, vault: Vault): Work<Found[]> {
  const found = new Map<string, Found>();
  for (const lines of vault.table.known.isEmpty ? [] : file.slices()) {
    // As text, since a line that a crash cut short is no valid JSON.
    for (const line of vault.mayChange(lines) ? lines.split('\n') : [])
      for (const one of vault.findKnown(line, false)) found.set(one.value, one);
    yield 0;
  }
  return [...found.values()];
}

interface SweepHost {
  /** None while there is nothing to search. */
  file(): LineFile | undefined;
  onFound(found: Found[]): void;
  onError(error: unknown): void;
}

/** Searches a file that is being written, whenever the vault has learnt something. */
export class Sweep {
  /** The version of the vault's table that the file has been searched for. */
  #swept = 0;
  #running: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #restsUntil = 0;
  #ended = false;

  constructor(
    private readonly vault: Vault,
    private readonly host: SweepHost,
  ) {
    vault.table.onSought = this.request;
  }

  readonly request = (): void => {
    if (this.#ended) return;
    this.#timer ??= setTimeout(() => void this.#run(), Math.max(0, this.#restsUntil - performance.now())).unref();
  };

  #run(): Promise<void> {
    return (this.#running = this.#running
      .then(() => this.#search())
      .catch((error: unknown) => this.host.onError(error))
      .finally(() => {
        this.#timer = undefined;
        if (this.#swept !== this.vault.table.version && this.host.file()) this.request();
      }));
  }

  async #search(): Promise<void> {
    const file = this.host.file();
    const { version } = this.vault.table;
    if (!file || this.#swept === version) return;
    this.#swept = version;
    const began = performance.now();
    const found = await pace(knownSecretsIn(file, this.vault));
    if (found.length > 0) this.host.onFound(found);
    this.#restsUntil = performance.now() + (performance.now() - began) * REST_FACTOR;
  }

  /** Searches for whatever it has not yet, before the file is closed. */
  end(): Promise<void> {
    this.#ended = true;
    clearTimeout(this.#timer);
    return this.#run();
  }
}
