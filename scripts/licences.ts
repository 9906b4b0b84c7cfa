import { readFile } from 'node:fs/promises';
import type { Plugin } from 'vite';

/** Vite lists the packages whose code it bundles. It misses fonts, and what Monaco has itself bundled. */
const UNLISTED = {
  'inter.txt': '@fontsource-variable/inter/LICENSE',
  'jetbrains-mono.txt': '@fontsource-variable/jetbrains-mono/LICENSE',
  'monaco-third-party.txt': 'monaco-editor/ThirdPartyNotices.txt',
};

/** Writes the licences of bundled libraries into `licences/`, beside each side's build. */
export const licences: Plugin = {
  name: 'licences',
  apply: 'build',
  configEnvironment: (name) =>
    ['client', 'node'].includes(name) ? { build: { license: { fileName: 'licences/libraries.md' } } } : undefined,
  async generateBundle() {
    if (this.environment.name !== 'client') return;
    for (const [name, path] of Object.entries(UNLISTED)) {
      const source = await readFile(new URL(`../node_modules/${path}`, import.meta.url));
      this.emitFile({ type: 'asset', fileName: `licences/${name}`, source });
    }
  },
};
