import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite';
import { licences } from './scripts/licences.ts';

const fromRoot = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Built as CommonJS, which Node loads in about two thirds of the time that it takes for modules. */
const QUICK_ENTRIES = {
  'wirelens-main': 'electron/cli/main.ts',
  'engine-worker-main': 'electron/engine/service/worker.ts',
};

const MODULE_ENTRIES = {
  'module-worker': 'electron/engine/net/transports/module-worker.ts',
  'tap-recorder': 'electron/engine/features/tap/recorder.ts',
  desktop: 'electron/desktop/main.ts',
};

/** Chunks lie flat beside the entries, so a path relative to `import.meta.url` means the same in each. */
const nodeSide = (entries: Record<string, string>, format: 'es' | 'cjs', outDir = 'dist/node'): EnvironmentOptions => ({
  consumer: 'server',
  keepProcessEnv: true,
  resolve: { noExternal: true, external: ['electron', '@napi-rs/keyring'] },
  // `ws` would otherwise look for optional native helpers, which a bundle cannot hold.
  define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
  build: {
    target: 'node20.19',
    outDir: fromRoot(outDir),
    emptyOutDir: format === 'es',
    copyPublicDir: false,
    rolldownOptions: {
      input: Object.fromEntries(Object.entries(entries).map(([name, path]) => [name, fromRoot(path)])),
      output: {
        format,
        strict: format === 'cjs',
        entryFileNames: format === 'es' ? '[name].mjs' : '[name].cjs',
        chunkFileNames: format === 'es' ? '[name]-[hash].mjs' : '[name]-[hash].cjs',
      },
    },
  },
});

/** Starts each CommonJS entry from a file of its own, so that Node 22 and later can cache the compiled code of all of it. */
const starters: Plugin = {
  name: 'starters',
  applyToEnvironment: ({ name }) => name === 'node',
  async writeBundle() {
    await writeFile(fromRoot('dist/node/package.json'), '{ "type": "commonjs" }\n');
    for (const name of Object.keys(QUICK_ENTRIES)) {
      const lines = [
        '#!/usr/bin/env node',
        "const modules = require('node:module');",
        'modules.enableCompileCache?.();',
        // Node writes the cache at exit, which an app that is killed never reaches.
        'setTimeout(() => modules.flushCompileCache?.(), 1000).unref();',
        `require('./${name}.cjs');`,
      ];
      await writeFile(fromRoot(`dist/node/${name.replace(/-main$/, '')}.js`), `${lines.join('\n')}\n`, { mode: 0o755 });
    }
  },
};

/** `vite build --mode node` and `--mode renderer` build one side, and `--mode conformance` the suite's adapter. */
const ENVIRONMENTS_BY_MODE: Record<string, string[]> = {
  node: ['modules', 'node', 'preload'],
  renderer: ['client'],
  conformance: ['conformance'],
};

export default defineConfig(({ mode }) => ({
  root: fromRoot('renderer'),
  cacheDir: fromRoot('dist/.vite'),
  plugins: [react(), licences, starters],
  worker: { format: 'es' },
  build: { reportCompressedSize: false },
  environments: {
    client: {
      build: {
        outDir: fromRoot('dist/renderer'),
        emptyOutDir: true,
        // The content security policy allows fonts from files only.
        assetsInlineLimit: 0,
        // Monaco is one large chunk, loaded after the first paint.
        chunkSizeWarningLimit: 5000,
        // Otherwise every control that the index names would load with the first screen.
        rolldownOptions: { treeshake: { moduleSideEffects: [{ test: /renderer.ui.index\.ts$/, sideEffects: false }] } },
      },
    },
    modules: nodeSide(MODULE_ENTRIES, 'es'),
    node: nodeSide(QUICK_ENTRIES, 'cjs'),
    preload: nodeSide({ preload: 'electron/desktop/preload.ts' }, 'cjs'),
    conformance: nodeSide({ adapter: 'e2e/conformance/adapter.ts' }, 'es', 'dist/conformance'),
  },
  builder: {
    async buildApp(builder) {
      for (const name of ENVIRONMENTS_BY_MODE[mode] ?? ['modules', 'node', 'preload', 'client']) {
        const environment = builder.environments[name];
        if (environment) await builder.build(environment);
      }
    },
  },
}));
