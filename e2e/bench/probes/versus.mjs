// The same steps in Wirelens and in the official Inspector.
import assert from 'node:assert/strict';
import { launchPeer } from '../peer.mjs';
import { CLI, countInFile, here, LOAD_SERVER, overStdio, timeCommand } from '../programs.mjs';
import { launchWirelens } from '../wirelens.mjs';

const serverWith = (tools) => [LOAD_SERVER, '--tools', String(tools)];

function onBothSides(steps, { tools = 0, slowInPeer } = {}) {
  const server = serverWith(tools);
  return {
    ours: { run: async (bench) => steps(bench, await launchWirelens(bench), server) },
    peer: { needsPeer: true, slow: slowInPeer, run: async (bench) => steps(bench, await launchPeer(bench, server)) },
  };
}

export const start = onBothSides(async ({ note }, app, server) => {
  note('launch', app.launch);
  note('connect', await app.connect(server));
  note('echo', await app.call('echo', { message: 'hi' }, 'ECHO hi'));
});

export const manyTools = onBothSides(
  async ({ note }, app, server) => {
    const timing = await app.connect(server);
    await app.expectTool('generated_4999');
    note('time', timing);
  },
  { tools: 5000 },
);

function calling(tool, args, text, { lastRow, check, slowInPeer }) {
  const { peer } = onBothSides(
    async ({ note }, app) => {
      await app.connect();
      note('time', await app.call(tool, args, text));
    },
    { slowInPeer },
  );
  async function run(bench) {
    const app = await launchWirelens(bench, { gauged: true });
    await app.connect(serverWith(0));
    await app.gauge({ watchStalls: true });
    const timing = await app.call(tool, args, text, lastRow);
    const { stallMs, peakMb } = await app.gauge();
    const { usedSize } = await (await app.page.context().newCDPSession(app.page)).send('Runtime.getHeapUsage');
    await check(app);
    bench.note('time', timing);
    bench.note('stall', { value: stallMs });
    bench.note('memory', { value: peakMb });
    bench.note('heap', { value: usedSize / 2 ** 20 });
  }
  return { ours: { run }, peer };
}

export const flood = (count, { untilLogged = false } = {}) =>
  calling('flood', { count }, 'FLOOD-DONE', {
    lastRow: untilLogged ? `event-${count}-end` : undefined,
    check: (app) => app.expectRows('method:notifications/message', count),
  });

export const big = (megabytes, slowInPeer) =>
  calling('big', { megabytes }, 'BIG-DONE', {
    slowInPeer,
    check: (app) => app.expectRows(`user${megabytes * 10_500 - 1}@example.com`, 1),
  });

const oneCall = (args) => async (bench) => {
  const { value, output } = await timeCommand(bench.scope, args(bench));
  assert.equal(await countInFile(output, 'ECHO hi'), 1, 'The result was not printed.');
  bench.note('time', { value });
};

const PEER_CALL = ['--method', 'tools/call', '--tool-name', 'echo', '--tool-arg', 'message=hi'];

export const commandLine = {
  ours: { run: oneCall(() => [CLI, 'call', 'echo', '{"message":"hi"}', ...overStdio(LOAD_SERVER)]) },
  peer: { needsPeer: true, run: oneCall(({ peer }) => [peer, '--cli', process.execPath, LOAD_SERVER, ...PEER_CALL]) },
  bare: { run: oneCall(() => [here('bare/call.mjs'), LOAD_SERVER]) },
};
