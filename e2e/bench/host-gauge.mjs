// Preloaded into the host. Each message is answered with the process's use of the machine since the one before.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  let delay;
  let cpu;
  process.on('message', ({ watchStalls }) => {
    const { user, system } = process.cpuUsage(cpu);
    process.send({
      stallMs: delay && delay.max / 1e6,
      cpuMs: (user + system) / 1000,
      peakMb: process.resourceUsage().maxRSS / 1024,
    });
    delay?.disable();
    delay = watchStalls ? monitorEventLoopDelay({ resolution: 10 }) : undefined;
    delay?.enable();
    cpu = process.cpuUsage();
  });
}
