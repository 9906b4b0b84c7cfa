import { chmod } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite';
import { licences } from './scripts/licences.ts';

const fromRoot = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const NODE_ENTRIES = {
  wirelens: 'electron/cli/main.ts',
  'engine-worker': 'electron/engine/worker.ts',
  'module-worker': 'electron/engine/transports/module-worker.ts',
  'tap-worker': 'electron/engine/tap/worker.ts',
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
        entryFileNames: format === 'es' ? '[name].js' : '[name].cjs',
        chunkFileNames: '[name]-[hash].js',
      },
    },
  },
});

const executableCli: Plugin = {
  name: 'executable-cli',
  applyToEnvironment: ({ name }) => name === 'node',
  renderChunk: (code, { fileName }) =>
    fileName === 'wirelens.js' && !code.startsWith('#!') ? `#!/usr/bin/env node\n${code}` : null,
  writeBundle: () => chmod(fromRoot('dist/node/wirelens.js'), 0o755),
};

/** `vite build --mode node` and `--mode renderer` build one side, and `--mode conformance` the suite's adapter. */
const ENVIRONMENTS_BY_MODE: Record<string, string[]> = {
  node: ['node', 'preload'],
  renderer: ['client'],
  conformance: ['conformance'],
};

export default defineConfig(({ mode }) => ({
  root: fromRoot('renderer'),
  cacheDir: fromRoot('dist/.vite'),
  plugins: [react(), licences, executableCli],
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
      },
    },
    node: nodeSide(NODE_ENTRIES, 'es'),
    preload: nodeSide({ preload: 'electron/desktop/preload.ts' }, 'cjs'),
    conformance: nodeSide({ adapter: 'e2e/conformance/adapter.ts' }, 'es', 'dist/conformance'),
  },
  builder: {
    async buildApp(builder) {
      for (const name of ENVIRONMENTS_BY_MODE[mode] ?? ['node', 'preload', 'client']) {
        const environment = builder.environments[name];
        if (environment) await builder.build(environment);
      }
    },
  },
}));
