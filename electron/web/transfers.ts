import { createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { mkdtemp, open, rm } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

/** At four bytes each, these stay under the usual limit of 255 bytes for a name. */
const NAME_CHARS = 60;

const safeName = (name: string) =>
  Array.from(name.replace(/[^\p{L}\p{N} ._-]/gu, '_'))
    .slice(-NAME_CHARS)
    .join('')
    .replace(/^\.*$/, 'file');

/** A tab has no paths, so its files pass through an owner-only folder that goes when the process does. */
export class Transfers {
  readonly #downloads = new Set<string>();
  #folder: string | undefined;

  async upload(name: string, body: Readable): Promise<string> {
    const path = await this.#newPath(name);
    try {
      await pipeline(body, createWriteStream(path, { mode: 0o600 }));
    } catch (error) {
      await rm(dirname(path), { recursive: true });
      throw error;
    }
    return path;
  }

  /** A path for the engine to write to, which can then be downloaded once. */
  async reserve(name: string): Promise<string> {
    const path = await this.#newPath(name);
    this.#downloads.add(path);
    return path;
  }

  /** Resolves to false, having sent nothing, for a path that is not reserved. */
  async download(path: string, response: ServerResponse): Promise<boolean> {
    if (!this.#downloads.delete(path)) return false;
    try {
      const file = await open(path);
      response.writeHead(200, {
        'content-type': 'application/octet-stream',
        'content-length': (await file.stat()).size,
        'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(basename(path))}`,
      });
      await pipeline(file.createReadStream(), response);
    } finally {
      await rm(dirname(path), { recursive: true });
    }
    return true;
  }

  async #newPath(name: string): Promise<string> {
    if (!this.#folder) {
      const folder = mkdtempSync(join(tmpdir(), 'wirelens-'));
      process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
      this.#folder = folder;
    }
    return join(await mkdtemp(join(this.#folder, 'file-')), safeName(name));
  }
}
