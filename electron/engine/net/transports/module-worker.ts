// The thread in which an in-memory server runs.
import { pathToFileURL } from 'node:url';
import { workerData } from 'node:worker_threads';
import type { McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { asObject, isObject } from '#shared/json/value';
import { portStream, type ModuleStart } from './port-stream';

const EXPORT_NAMES = ['default', 'server', 'createServer', 'createMcpServer', 'factory'];

const isServer = (value: unknown): value is McpServer => isObject(value) && typeof value.connect === 'function';

function factoryIn(exports: Record<string, unknown>): () => Promise<McpServer> {
  // A CommonJS module's exports arrive under `default`.
  const candidates = [exports, asObject(exports.default)].flatMap((source) => EXPORT_NAMES.map((name) => source[name]));
  const exported = candidates.find((value) => typeof value === 'function' || isServer(value));
  if (!exported) throw new Error(`it exports no server or factory. Export one as ${EXPORT_NAMES.join(', ')}.`);
  return async () => {
    const made: unknown = typeof exported === 'function' ? await (exported as () => unknown)() : exported;
    const server = isServer(made) ? made : asObject(made).server;
    if (!isServer(server)) throw new Error('its factory did not return an MCP server.');
    return server;
  };
}

const { file, fault, port } = workerData as ModuleStart;
const stream = portStream(port);
const factory = file
  ? factoryIn(await import(/* @vite-ignore */ pathToFileURL(file).href))
  : (await import('../../demo/server')).demoFactory(fault && { name: fault, stdout: stream });
const first = await factory();
stream.once('end', () => process.exit(0));
const transport = new StdioServerTransport(stream, stream);
const core = asObject(first.server ?? first);

if ('_negotiatedProtocolVersion' in core) {
  // The SDK sets the era on its own low-level class, which it cannot find inside another copy's McpServer.
  const unused = [first];
  serveStdio(async () => ((server) => server.server ?? server)(unused.pop() ?? (await factory())), {
    transport,
    onerror: console.error,
  });
} else {
  // A server from SDK 1.x speaks the older revisions only.
  await first.connect(transport);
}
