// A bare client and the load server, with the tap or a plain pipe between them.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { openClient } from '../bare/client.mjs';
import { CLI, countInFile, here, LOAD_SERVER, overStdio } from '../programs.mjs';
import { pause } from '../stopwatch.mjs';

const ROUND_TRIPS = 2000;
const FLOOD = 100_000;

async function talkThrough(relay) {
  const client = await openClient(relay.child);
  await pause();
  const started = performance.now();
  for (let n = 0; n < ROUND_TRIPS; n++)
    assert.equal((await client.call('echo', { message: n })).content[0].text, `ECHO ${n}`);
  const between = performance.now();
  await client.call('flood', { count: FLOOD });
  const ended = performance.now();
  assert.equal(client.notifications(), FLOOD);
  return { trips: between - started, flood: ended - between };
}

async function measure({ scope, note }, args, check) {
  const relay = scope.node(args);
  const figures = await relay.unlessEnded(talkThrough(relay));
  relay.child.stdin.end();
  await relay.succeeded();
  await check?.();
  for (const [name, value] of Object.entries(figures)) note(name, { value });
}

export const pipeThrough = { run: (bench) => measure(bench, [here('bare/pipe.mjs'), LOAD_SERVER]) };

export const tap = {
  run(bench) {
    const file = join(bench.scope.folder, 'tap.wirelens');
    return measure(bench, [CLI, 'tap', '--record', file, ...overStdio(LOAD_SERVER)], async () => {
      assert.equal(await countInFile(file, '"ECHO '), ROUND_TRIPS, 'The recording lacks answers.');
      assert.equal(await countInFile(file, '"event-'), FLOOD, 'The recording lacks notifications.');
    });
  },
};
