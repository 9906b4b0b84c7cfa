// The process that records for a tap.
import { on } from 'node:events';
import { writeFileSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { errorMessage } from '#shared/format';
import { HttpCapture } from './http-capture';
import type { Batch, Receipt, Capture, TapStart } from './messages';
import { StdioCapture } from './stdio-capture';
import { TapRecording } from './tap-recording';

async function record(
  recording: TapRecording,
  capture: Capture,
  { events, times, bytes, last }: Batch,
): Promise<Receipt> {
  let offset = 0;
  for (const [index, event] of events.entries()) {
    const length = event.type === 'bytes' ? event.length : 0;
    recording.time = Math.round((times[index] ?? 0) * 1000) / 1000;
    const pending = capture.take(event, bytes.subarray(offset, offset + length));
    if (pending) await pending;
    offset += length;
  }
  if (last) {
    await capture.finish();
    await recording.sweep.end();
    recording.close();
  }
  const report = last && process.connected ? await recording.report() : undefined;
  return { bytes: offset, warnings: recording.flush(), last, report };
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
const capture = start.server.target.kind === 'url' ? new HttpCapture(recording) : new StdioCapture(recording);
let last = false;
for await (const [batch] of messages) {
  const receipt = await record(recording, capture, batch as Batch);
  last = receipt.last;
  tell(receipt);
}
// The tap was killed.
if (!last) await record(recording, capture, { events: [], times: [], bytes: Buffer.alloc(0), last: true });
