import { serveStdio } from '@modelcontextprotocol/server/stdio';
import demo from '../demo';
import { listenOnLoopback } from '../web/loopback';

/** Resolves once the demo is being served. */
export async function run({ http }: { http?: number }): Promise<void> {
  if (http === undefined) {
    serveStdio(demo);
    return;
  }
  const { createDemoHttpServer, DEMO_PATH } = await import('../demo/http');
  console.log((await listenOnLoopback(createDemoHttpServer(), http)) + DEMO_PATH);
}
