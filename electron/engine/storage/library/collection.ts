import { rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod/mini';
import { errorMessage } from '#shared/format';
import { asNumber, dig, tryParse } from '#shared/json/value';
import { dataFolder, dataSubfolder, digest, namesIn, readIfPresent, writeAtomically } from '../../system/files';

const VERSION = 1;

/** An item's file is named by the digest of its key, so that reaches it too. */
export type Key = string | { digest: string };

/** A folder with one versioned file for each item, so that two running copies cannot undo each other's writes. */
export class Collection<Item extends object> {
  constructor(
    private readonly folder: string,
    private readonly schema: z.ZodMiniType<Item>,
  ) {}

  #pathOf(key: Key): string {
    return join(dataFolder(), this.folder, `${typeof key === 'string' ? digest(key) : key.digest}.json`);
  }

  #readFile(path: string): Item | undefined {
    const text = readIfPresent(path);
    if (text === undefined) return undefined;
    const value = tryParse(text);
    const version = asNumber(dig(value, 'version'));
    if (version !== undefined && version > VERSION) {
      throw new Error(`${path} was written by a newer Wirelens. Update Wirelens to use it.`);
    }
    const parsed = this.schema.safeParse(value);
    if (version !== VERSION || !parsed.success) throw new Error(`${path} is damaged. Repair it or delete it.`);
    return parsed.data;
  }

  read(key: Key): Item | undefined {
    return this.#readFile(this.#pathOf(key));
  }

  list(): { items: Item[]; problems: string[] } {
    const folder = join(dataFolder(), this.folder);
    const items: Item[] = [];
    const problems: string[] = [];
    for (const name of namesIn(folder)) {
      try {
        const item = name.endsWith('.json') && this.#readFile(join(folder, name));
        if (item) items.push(item);
      } catch (error) {
        problems.push(errorMessage(error));
      }
    }
    return { items, problems };
  }

  /** Tells of changes by any process until `signal` aborts, where the system can. */
  watch(signal: AbortSignal, onChange: () => void): void {
    try {
      watch(join(dataFolder(), this.folder), { signal, persistent: false }, onChange).on('error', () => {});
    } catch {
      // Whoever uses an item reads it first, so only the notice is late.
    }
  }

  /** `undefined` removes the item. Throws rather than replace a file that it cannot read. */
  write(key: Key, item: Item | undefined): void {
    const stored = this.read(key);
    if (!item) return stored && rmSync(this.#pathOf(key), { force: true });
    dataSubfolder(this.folder);
    writeAtomically(this.#pathOf(key), `${JSON.stringify({ version: VERSION, ...item }, null, 2)}\n`);
  }
}
