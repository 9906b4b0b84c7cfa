// The built engine in its thread, with a side port that reports that thread's memory after a full collection.
import { setTimeout } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';

const { gauge, engine } = workerData;
gauge.on('message', async () => {
  globalThis.gc();
  // Buffers are freed a moment after the collection that finds them dead.
  await setTimeout(100);
  globalThis.gc();
  gauge.postMessage(process.memoryUsage());
});
await import(engine);
