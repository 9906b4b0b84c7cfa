import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { DemoFault } from '#shared/servers/faults';
import { demo } from '../engine/demo';
import { listenOnLoopback } from '../engine/system/loopback';

export interface DemoOptions {
  http?: number;
  stateful?: boolean;
  fault?: DemoFault;
}

/** Resolves once the demo is being served. */
export async function run({ http, stateful = false, fault: name }: DemoOptions): Promise<void> {
  const fault = name && { name, stdout: process.stdout };
  if (http === undefined) {
    if (stateful) throw new Error('--stateful needs --http PORT, since only HTTP has sessions.');
    serveStdio(() => demo(fault));
    return;
  }
  if (name === 'stray-print') throw new Error('--fault stray-print needs stdio, since a print does no harm over HTTP.');
  const { createDemoHttpServer, DEMO_PATH } = await import('../engine/demo/http');
  console.log((await listenOnLoopback(createDemoHttpServer(stateful, fault), http)) + DEMO_PATH);
}
