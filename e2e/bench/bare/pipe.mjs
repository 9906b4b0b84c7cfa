// node pipe.mjs SERVER: passes bytes both ways.
import { startServer } from './client.mjs';

const server = startServer([process.argv[2]]);
process.stdin.pipe(server.stdin);
server.stdout.pipe(process.stdout);
