import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { expect, it, onTestFinished } from 'vitest';
import { rpcOptions } from '#shared/api/index';
import { newServer } from '#shared/servers/target';
import { fromRoot, unruly, until } from '../../../e2e/support/engine';
import { isRunning } from '../storage/sessions/lock';

/** The built engine, in a thread that fails on request. */
const FAULTY = `
  require('node:worker_threads').parentPort.on('message', ({ type }) => {
    if (type === 'throw') throw new Error('thrown');
    if (type === 'reject') Promise.reject(new Error('rejected'));
    if (type === 'die') process.exit(1);
  });
  import(${JSON.stringify(pathToFileURL(fromRoot('dist/node/engine-worker.js')).href)}).then(() =>
    require('node:worker_threads').parentPort.postMessage({}));`;

it('tells of a fault and keeps its connections, and takes its children along if it does end', async () => {
  const worker = new Worker(FAULTY, { eval: true, workerData: {}, stderr: true });
  onTestFinished(() => worker.terminate());
  await once(worker, 'message');
  let problem;
  const engine = createBirpc(
    { onUpdate: ({ workspace }) => workspace && (problem = workspace.session.problem) },
    {
      ...rpcOptions,
      post: (text) => worker.postMessage({ type: 'message', client: 1, text }),
      on: (listener) => worker.on('message', ({ text }) => listener(text)),
    },
  );
  worker.postMessage({ type: 'attach', client: 1 });
  const server = newServer(unruly('--stubborn'));
  await engine.connect(server);
  for (const [type, message] of [
    ['throw', 'thrown'],
    ['reject', 'rejected'],
  ]) {
    worker.postMessage({ type });
    await expect.poll(() => problem).toContain(message);
  }
  const { outcome } = await engine.call({
    callId: 'a',
    serverId: server.id,
    method: 'tools/call',
    params: '{"name":"grandchildren"}',
  });
  // The server itself stays a zombie, since the thread that would collect it has gone.
  const [, ...grandchildren] = JSON.parse(outcome.blocks[0].text);
  expect(grandchildren.filter(isRunning)).toHaveLength(2);
  worker.postMessage({ type: 'die' });
  await until(() => !grandchildren.some(isRunning));
});
