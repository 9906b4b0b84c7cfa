import { Duplex } from 'node:stream';
import type { MessagePort } from 'node:worker_threads';
import type { DemoFault } from '#shared/servers/faults';

/** The module worker's `workerData`. With no file, it serves the demo. */
export interface ModuleStart {
  file?: string;
  fault?: DemoFault;
  port: MessagePort;
}

/** An in-memory pipe of bytes between two threads. */
export function portStream(port: MessagePort): Duplex {
  const stream = new Duplex({
    read() {},
    write(chunk: Buffer, _encoding, done) {
      // A small Buffer is a view of a shared pool, all of which would be copied.
      const bytes = new Uint8Array(chunk);
      port.postMessage(bytes, [bytes.buffer]);
      done();
    },
    final(done) {
      port.postMessage(null);
      done();
    },
  });
  port.on('message', (bytes: Uint8Array | null) => stream.push(bytes));
  port.once('close', () => stream.push(null));
  return stream;
}
