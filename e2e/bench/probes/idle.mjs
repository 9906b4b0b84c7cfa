// CPU use with a connection open on each transport, and nothing to do.
import { setTimeout as sleep } from 'node:timers/promises';
import { LOAD_SERVER } from '../programs.mjs';
import { connectAnother } from '../support.mjs';
import { launchWirelens } from '../wirelens.mjs';
import { serveVaried } from './varied.mjs';

const SETTLE_MS = 2000;
const IDLE_MS = 4000;

export const idle = {
  async run(bench) {
    const app = await launchWirelens(bench, { gauged: true });
    await app.connect([LOAD_SERVER]);
    const origin = await serveVaried(bench.scope);
    for (const path of ['/mcp', '/sse']) await connectAnother(app.page, origin + path);
    const session = await app.page.context().newCDPSession(app.page);
    await session.send('Performance.enable');
    const pageCpuMs = async () =>
      (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ProcessTime').value * 1000;
    await sleep(SETTLE_MS);
    await app.gauge();
    const before = await pageCpuMs();
    await sleep(IDLE_MS);
    bench.note('page', { value: (100 * ((await pageCpuMs()) - before)) / IDLE_MS });
    bench.note('host', { value: (100 * (await app.gauge()).cpuMs) / IDLE_MS });
  },
};
