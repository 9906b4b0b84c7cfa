import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { App } from './app';
import { desktopObstacle } from './browser';
import { startDemoHttp, startEverything, startListener, type Env, type NodeProcess } from './processes';

export interface HostOption {
  host: App['host'];
}

/** Each starts a server on a free loopback port for the length of the test, and resolves to its URL. */
interface Servers {
  demo(): Promise<string>;
  everything(transport: 'streamableHttp' | 'sse'): Promise<string>;
  /** Any Node script that prints its URL on a line of its own. */
  node(args: string[], env?: Env): Promise<string>;
}

export const test = base
  .extend<HostOption & { app: App; servers: Servers }>({
    host: ['browser', { option: true }],

    launchOptions: ({ launchOptions }, provide) =>
      provide({ executablePath: process.env.WIRELENS_TEST_BROWSER, ...launchOptions }),

    async app({ host, context }, provide) {
      const home = await mkdtemp(join(tmpdir(), 'wirelens-test-'));
      const app = new App(host, home, context);
      await provide(app);
      await app.quit();
      await rm(home, { recursive: true, force: true, maxRetries: 3 });
      expect(app.problems, 'errors in the page').toEqual([]);
    },

    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async servers({}, provide) {
      const started: NodeProcess[] = [];
      const keep = (server: NodeProcess & { url: string }) => {
        started.push(server);
        return server.url;
      };
      await provide({
        demo: () => startDemoHttp().then(keep),
        everything: (transport) => startEverything(transport).then(keep),
        node: (args, env) => startListener(args, env).then(keep),
      });
      await Promise.all(started.map((server) => server.stop()));
    },
  })
  .extend<{ hostCanRun: void }>({
    hostCanRun: [
      ({ host }, provide, info) => {
        const obstacle = host === 'desktop' ? desktopObstacle() : undefined;
        info.skip(Boolean(obstacle), obstacle);
        return provide();
      },
      { auto: true },
    ],
  });
