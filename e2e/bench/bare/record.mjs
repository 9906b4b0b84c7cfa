// node record.mjs SERVER COUNT FILE: splits, parses and appends a flood.
import { openSync, writeSync } from 'node:fs';
import { openClient, startServer } from './client.mjs';

const [serverFile, count, path] = process.argv.slice(2);
const file = openSync(path, 'a');
const server = startServer([serverFile]);
const client = await openClient(server, (lines) => writeSync(file, `${lines.join('\n')}\n`));
const started = performance.now();
await client.call('flood', { count: Number(count) });
console.log(JSON.stringify({ ms: performance.now() - started, count: client.notifications() }));
server.stdin.end();
