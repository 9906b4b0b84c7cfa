// The thread that records for a tap.
import { on } from 'node:events';
import { constants, getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { HttpScribe } from './http-scribe';
import type { Batch, Receipt, TapStart } from './sightings';
import { StdioScribe } from './stdio-scribe';
import { TapRecording } from './tap-recording';

// The host and the server get the processor first. Only on Linux does a thread have a priority of its own.
if (process.platform === 'linux') setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

const start = workerData as TapStart;
const recording = new TapRecording(start);
const scribe = start.server.target.kind === 'url' ? new HttpScribe(recording) : new StdioScribe(recording);

async function record({ sightings, times, bytes, last }: Batch): Promise<Receipt> {
  let offset = 0;
  for (const [index, sighting] of sightings.entries()) {
    const length = sighting.type === 'bytes' ? sighting.length : 0;
    recording.time = Math.round((times[index] ?? 0) * 1000) / 1000;
    const pending = scribe.take(sighting, Buffer.from(bytes, offset, length));
    if (pending) await pending;
    offset += length;
  }
  if (last) {
    await scribe.finish();
    await recording.sweep.end();
    recording.close();
  }
  return { bytes: offset, warnings: recording.flush(), last };
}

if (parentPort)
  for await (const [batch] of on(parentPort, 'message')) parentPort.postMessage(await record(batch as Batch));
