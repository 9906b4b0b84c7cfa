// Calls, restarts and reconnects through the built engine, with what it holds reported at intervals. Linux only.
//   npm run build:node && nice node --expose-gc e2e/soak/run.mjs [MINUTES]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { MessageChannel, Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { runnerImport } from 'vite';

const DURATION_MS = Number(process.argv[2] ?? 10) * 60_000;
const SAMPLES = 10;
const CALLS_A_ROUND = 20;
const ROUND_PAUSE_MS = 500;
const HEAP_GROWTH_ALLOWED_MB = 4;

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const source = async (path) => (await runnerImport(fromRoot(path))).module;
const { rpcOptions } = await source('shared/api/index.ts');
const { newServer } = await source('shared/servers/target.ts');

// A copy, so that a build meanwhile cannot take its chunks away.
const folder = mkdtempSync(join(tmpdir(), 'wirelens-soak-'));
cpSync(fromRoot('dist/node'), folder, { recursive: true });
Object.assign(process.env, { WIRELENS_HOME: join(folder, 'home'), WIRELENS_SECRETS: 'file' });

async function startHttp(port) {
  const args = [join(folder, 'wirelens.js'), 'demo', '--http', port];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [line] = await once(child.stdout, 'data');
  return { url: String(line).trim(), stop: () => (child.kill('SIGKILL'), once(child, 'close')) };
}

const { port1: gauge, port2 } = new MessageChannel();
const worker = new Worker(new URL('./gauged-engine.mjs', import.meta.url), {
  workerData: { gauge: port2, engine: pathToFileURL(join(folder, 'engine-worker.js')).href },
  transferList: [port2],
});
const latest = {};
const engine = createBirpc(
  { onUpdate: (update) => void Object.assign(latest, update) },
  {
    ...rpcOptions,
    post: (text) => worker.postMessage({ type: 'message', client: 1, text }),
    on: (listener) => worker.on('message', ({ text }) => listener(text)),
  },
);
worker.postMessage({ type: 'attach', client: 1 });

const children = () =>
  readdirSync('/proc/self/task').flatMap(
    (task) => readFileSync(`/proc/self/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
  ).length;
const megabytes = (bytes) => Number((bytes / 2 ** 20).toFixed(2));
const totals = { calls: 0, connects: 0, crashes: 0, returns: 0 };
const started = performance.now();

async function sample() {
  gauge.postMessage(null);
  const [{ heapUsed, arrayBuffers, rss }] = await once(gauge, 'message');
  const figures = {
    seconds: Math.round((performance.now() - started) / 1000),
    ...totals,
    rows: latest.log?.total,
    heapMB: megabytes(heapUsed),
    // The index is typed arrays. The file's write buffer, of 1 MB, is counted with them.
    indexMB: megabytes(arrayBuffers),
    rssMB: megabytes(rss),
    children: children(),
    handles: readdirSync('/proc/self/fd').length,
  };
  console.log(JSON.stringify(figures));
  return figures;
}

async function reaches({ id }, state) {
  const status = () => latest.workspace.servers.find(({ config }) => config.id === id).status;
  for (const deadline = Date.now() + 60_000; status().state !== state; await setTimeout(20))
    if (Date.now() > deadline) throw new Error(`Not ${state}: ${JSON.stringify(status())}`);
}

const call = ({ id }, name) =>
  engine.call({ callId: crypto.randomUUID(), serverId: id, method: 'tools/call', params: JSON.stringify({ name }) });

let http = await startHttp('0');
const stdio = newServer({
  kind: 'stdio',
  command: process.execPath,
  args: [fromRoot('e2e/servers/unruly-server.mjs')],
});
const modern = newServer({ kind: 'url', url: http.url });
const legacy = newServer({ kind: 'url', url: http.url }, { protocol: '2025-11-25' });
const servers = [stdio, modern, legacy, newServer({ kind: 'demo' })];
const connect = (server) => (totals.connects++, engine.connect(server));

async function round(number) {
  for (const server of servers) {
    await reaches(server, 'connected');
    for (let count = 0; count < CALLS_A_ROUND; count++, totals.calls++) {
      const { outcome } = await call(server, server === stdio ? 'echo' : 'list_tasks');
      if (outcome.type !== 'result') throw new Error(`A call failed: ${JSON.stringify(outcome)}`);
    }
  }
  await connect(servers[number % servers.length]);
  if (number % 5 === 0) {
    totals.crashes++;
    await call(stdio, 'crash');
    await connect(stdio);
  }
  if (number % 20 === 0) {
    totals.returns++;
    await http.stop();
    await Promise.allSettled([modern, legacy].map((server) => call(server, 'list_tasks')));
    await Promise.all([modern, legacy].map((server) => reaches(server, 'failed')));
    http = await startHttp(new URL(http.url).port);
    await Promise.all([modern, legacy].map((server) => reaches(server, 'connected')));
  }
  await setTimeout(ROUND_PAUSE_MS);
}

try {
  await engine.setFilter('');
  const idle = await sample();
  for (const server of servers) await connect(server);
  const samples = [];
  for (let number = 1; samples.length < SAMPLES; number++) {
    await round(number);
    if (performance.now() - started > (DURATION_MS * (samples.length + 1)) / SAMPLES) samples.push(await sample());
  }
  for (const { id } of servers) await engine.disconnect(id);
  const after = await sample();
  // The first samples hold code that is still being loaded and compiled.
  const grown = samples.at(-1).heapMB - samples[2].heapMB;
  const faults = [
    grown > HEAP_GROWTH_ALLOWED_MB && `The heap grew by ${grown.toFixed(1)} MB.`,
    after.children > idle.children && 'A child process was left.',
    after.handles > idle.handles + 2 && 'File handles were left open.',
  ].filter(Boolean);
  console.log(faults.join('\n') || 'The heap stayed flat, and no process or handle was left.');
  process.exitCode = faults.length && 1;
} finally {
  worker.postMessage({ type: 'quit' });
  await Promise.all([once(worker, 'exit'), http.stop()]);
  rmSync(folder, { recursive: true });
}
