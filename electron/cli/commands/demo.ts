import { Option } from 'commander';
import { DEMO_FAULTS, type DemoFault } from '#shared/servers/faults';
import { port, type Declare } from '../target';

interface DemoOptions {
  http?: number;
  stateful?: boolean;
  fault?: DemoFault;
}

/** Resolves once the demo is being served. */
async function run({ http, stateful = false, fault: name }: DemoOptions): Promise<void> {
  const fault = name && { name, stdout: process.stdout };
  if (http === undefined) {
    if (stateful) throw new Error('--stateful needs --http PORT, since only HTTP has sessions.');
    const [{ serveStdio }, { demoFactory }] = await Promise.all([
      import('@modelcontextprotocol/server/stdio'),
      import('../../engine/demo/server'),
    ]);
    serveStdio(demoFactory(fault));
    return;
  }
  if (name === 'stray-print') throw new Error('--fault stray-print needs stdio, since a print does no harm over HTTP.');
  const { createDemoHttpServer, DEMO_PATH } = await import('../../engine/demo/http');
  const { listenOnLoopback } = await import('../../engine/system/loopback');
  console.log((await listenOnLoopback(createDemoHttpServer(stateful, fault), http)) + DEMO_PATH);
}

export const declare: Declare = (program) => {
  program
    .command('demo')
    .description('Serve the built-in task tracker on stdio')
    .option('--http <port>', 'serve it over HTTP instead; 0 picks a free port', port)
    .option('--stateful', 'with --http, keep separate tasks for each session, in the 2025 revisions only')
    .addOption(new Option('--fault <name>', 'give it one classic fault').choices(DEMO_FAULTS))
    .action(run);
};
