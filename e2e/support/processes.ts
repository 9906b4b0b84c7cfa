// Real processes for tests. Nothing here depends on a test runner.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request, type RequestOptions } from 'node:http';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/node/wirelens.js', import.meta.url));
export const EVERYTHING = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-everything/dist/index.js',
);

export type Env = Record<string, string | undefined>;
export type NodeProcess = ReturnType<typeof startNode>;

export function startNode(args: string[], env: Env = {}) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (chunk) => (output[stream] += chunk));
  }
  const exited = once(child, 'exit').then(([code]) => code as number | null);
  const closed = once(child, 'close').then(([code]) => code as number | null);
  return {
    pid: child.pid,
    output,
    /** The exit code, once all output has been read. */
    closed,
    /** The first match in the stream. Fails, with stderr, if the process ends without one. */
    waitFor: (stream: 'stdout' | 'stderr', pattern: RegExp) =>
      new Promise<string>((resolve, reject) => {
        const look = () => {
          const match = pattern.exec(output[stream]);
          if (!match) return;
          child[stream].off('data', look);
          resolve(match[0]);
        };
        child[stream].on('data', look);
        look();
        void closed.then((code) => reject(new Error(`Exit ${code} before ${pattern}:\n${output.stderr}`)));
      }),
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}

/** Starts a process that prints its URL first. */
export async function startListener(args: string[], env: Env = {}) {
  const started = startNode(args, env);
  return { ...started, url: await started.waitFor('stdout', /^http:\S+(?=\r?\n)/m) };
}

export const startDemoHttp = () => startListener([CLI, 'demo', '--http', '0']);

export async function startEverything(transport: 'streamableHttp' | 'sse') {
  const preload = new URL('./loopback-only.mjs', import.meta.url).href;
  const server = await startListener(['--import', preload, EVERYTHING, transport]);
  return { ...server, url: server.url + (transport === 'sse' ? '/sse' : '/mcp') };
}

/** Unlike `fetch`, this sends the `Host` header and the path that it is given. */
export async function httpRequest(url: string | URL, options: RequestOptions = {}, body?: string) {
  const [response] = await once(request(url, options).end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}
