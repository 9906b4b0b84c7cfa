// The browser host behind Vite's development server. The page reloads hot; restart after a change to the Node side.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { createServer } from 'vite';
import buildNode from './build-node.mjs';

process.env.NODE_ENV = 'development';
await buildNode();

const args = ['dist/node/wirelens.js', '--browser', '--no-open', ...process.argv.slice(2)];
const host = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
host.on('exit', (code) => process.exit(code ?? 1));
process.on('exit', () => host.kill());
const [line] = await once(createInterface(host.stdout), 'line');
const { origin, search } = new URL(line);

// The proxy passes Host and Origin on unchanged, so the host's checks still apply.
const vite = await createServer({
  server: { host: '127.0.0.1', proxy: { '^/host/[a-z]+\\?.*token=': { target: origin, ws: true } } },
});
await vite.listen();
console.log(`${vite.resolvedUrls.local[0]}${search}`);
