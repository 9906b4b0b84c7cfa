import { setMaxListeners } from 'node:events';
import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { openFixture } from '../engine/storage/fixtures/file';
import { Mock } from '../engine/features/mock/mock';
import { LineSplitter } from '../engine/net/transports/lines';
import { print, warn } from './output';
import { finishShowing } from './progress';

function serveOnStdio(mock: Mock): void {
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

/** Resolves once the fixture is being served. */
export async function run(file: string, port: number | undefined): Promise<void> {
  const { fixture } = await finishShowing('Reading', await openFixture(file));
  const mock = await finishShowing('Preparing', Mock.of(fixture, fixture.exchanges.length));
  if (port === undefined) return serveOnStdio(mock);
  const { serveOverHttp } = await import('../engine/features/mock/http');
  await print((await serveOverHttp(mock, port)).url);
}
