// node call.mjs SERVER: starts the server, and prints the result of one call.
import { openClient, startServer } from './client.mjs';

const server = startServer([process.argv[2]]);
const client = await openClient(server);
console.log(JSON.stringify(await client.call('echo', { message: 'hi' })));
server.stdin.end();
