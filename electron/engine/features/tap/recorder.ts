// The process that records for a tap.
import { on } from 'node:events';
import { writeFileSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { errorMessage } from '#shared/format';
import { HttpScribe } from './http-scribe';
import type { Batch, Receipt, Scribe, TapStart } from './sightings';
import { StdioScribe } from './stdio-scribe';
import { TapRecording } from './tap-recording';

async function record(
  recording: TapRecording,
  scribe: Scribe,
  { sightings, times, bytes, last }: Batch,
): Promise<Receipt> {
  let offset = 0;
  for (const [index, sighting] of sightings.entries()) {
    const length = sighting.type === 'bytes' ? sighting.length : 0;
    recording.time = Math.round((times[index] ?? 0) * 1000) / 1000;
    const pending = scribe.take(sighting, bytes.subarray(offset, offset + length));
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

/** The tap may be gone. */
const tell = (receipt: Receipt) => process.send?.(receipt, undefined, undefined, () => {});

process.on('uncaughtException', (error) => tell({ bytes: 0, warnings: [], last: false, failure: errorMessage(error) }));

const messages = on(process, 'message', { close: ['disconnect'] });
try {
  // The host and the server get the processor first.
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  // Linux shares it out between sessions first, and this process has a session of its own.
  if (process.platform === 'linux') writeFileSync('/proc/self/autogroup', String(getPriority()), { flag: 'r+' });
} catch {
  // A sandbox may forbid either, and not every kernel groups by session.
}

const [start] = (await messages.next()).value as [TapStart];
const recording = new TapRecording(start);
const scribe = start.server.target.kind === 'url' ? new HttpScribe(recording) : new StdioScribe(recording);
let last = false;
for await (const [batch] of messages) {
  const receipt = await record(recording, scribe, batch as Batch);
  last = receipt.last;
  tell(receipt);
}
// The tap was killed.
if (!last) await record(recording, scribe, { sightings: [], times: [], bytes: Buffer.alloc(0), last: true });
