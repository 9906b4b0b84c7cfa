import { setMaxListeners } from 'node:events';
import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { LineSplitter } from '../../net/transports/lines';
import type { Mock } from './mock';

export function serveOnStdio(mock: Mock, warn: (text: string) => void): void {
  const send = (message: string) => void process.stdout.write(`${message}\n`);
  // The process ends with its input, so a question that is still open then needs no abort.
  const outlet = { send, signal: new AbortController().signal };
  setMaxListeners(0, outlet.signal);
  const lines = new LineSplitter(
    ({ text }) => {
      if (text.trim() === '') return;
      void mock.receive(text, outlet).then((reply) => reply && send(reply.body));
    },
    () => warn(`A line of more than ${formatBytes(limits.messageBytes)} was skipped.`),
  );
  process.stdin.on('data', (chunk: Buffer) => lines.push(chunk)).on('end', () => lines.end());
}
