import type { McpServer } from '@modelcontextprotocol/server';
import type { Fault } from './faults';
import { createLastingDemoServer } from './server';
import { TaskStore } from './tasks';

const store = new TaskStore();

/** The demo for a pair of pipes. Every server made in one thread has the same tasks. */
export function demo(fault?: Fault): McpServer {
  return createLastingDemoServer(store, fault);
}
