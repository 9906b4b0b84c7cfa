// A function's first run includes compiling it, which adds about 15 ms to the first connection and call. This pays
// for that in a moment when the engine only waits. It starts nothing, and its recording is thrown away.
import { PassThrough } from 'node:stream';
import { newServer } from '#shared/servers/target';
import { ERROR_CODE, NEWEST_LEGACY_REVISION } from '#shared/wire/revisions';
import { runCall } from './client/call';
import { Connection } from './client/connection';
import { negotiate } from './client/negotiate';
import { Log } from './model/log';
import { Recorder } from './recording/recorder';
import { splitSecrets } from './recording/masking/config';
import { Vault } from './recording/masking/vault';
import { Pipes } from './net/transports/pipes';

const RESULTS: Record<string, unknown> = {
  initialize: {
    protocolVersion: NEWEST_LEGACY_REVISION,
    capabilities: { tools: {} },
    serverInfo: { name: 'a', version: '1' },
  },
  'tools/list': { tools: [{ name: 'a', inputSchema: { type: 'object', properties: { a: { type: 'string' } } } }] },
  'tools/call': { content: [{ type: 'text', text: 'a' }] },
};

export async function warmUp(): Promise<void> {
  const { config } = splitSecrets(newServer({ kind: 'stdio', command: 'node', args: ['a.js'] }));
  const connection = new Connection(config, new Recorder({ recording: new Log(), vault: new Vault() }, config));
  const { peer } = connection.channel;
  const [sent, answers] = [new PassThrough(), new PassThrough()];
  sent.on('data', (line: Buffer) => {
    const { id, method } = JSON.parse(line.toString()) as { id?: number; method: string };
    const result = RESULTS[method];
    const error = result ? undefined : { code: ERROR_CODE.methodNotFound, message: 'a' };
    if (id !== undefined) answers.write(`${JSON.stringify({ jsonrpc: '2.0', id, result, error })}\n`);
  });
  const pipes = new Pipes(
    connection.recorder,
    { onMessage: (content) => peer.receive(content), onAside() {}, onLoss() {}, onClose() {} },
    sent,
    answers,
  );
  peer.transport = { kind: 'stdio', send: (message) => pipes.send(message), close: async () => {} };
  await negotiate(connection.channel);
  await connection.list('tools');
  await runCall(connection, 'tools/call', '{"name":"a","arguments":{"a":"a"}}');
  await connection.close();
}
