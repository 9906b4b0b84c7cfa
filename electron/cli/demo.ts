import { serveStdio } from '@modelcontextprotocol/server/stdio';
import demo from '../demo';
import { listenOnLoopback } from '../web/loopback';

/** Resolves once the demo is being served. */
export async function run({ http, stateful = false }: { http?: number; stateful?: boolean }): Promise<void> {
  if (http === undefined) {
    if (stateful) throw new Error('--stateful needs --http PORT, since only HTTP has sessions.');
    serveStdio(demo);
    return;
  }
  const { createDemoHttpServer, DEMO_PATH } = await import('../demo/http');
  console.log((await listenOnLoopback(createDemoHttpServer(stateful), http)) + DEMO_PATH);
}
