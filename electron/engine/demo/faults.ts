import type { Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import type { DemoFault } from '#shared/servers/faults';
import { prioritySchema, taskSchema, type Task, type TaskStore } from './tasks';
import { structured, type TaskTools } from './tools';

export interface Fault {
  name: DemoFault;
  /** The stream that carries the server's messages. */
  stdout: Writable;
}

const SLOW_MS = 3000;

const rankOf = (task: Task) => prioritySchema.options.indexOf(task.priority) + 1;

/** Each spoils tools that were registered sound. The SDK has checked the arguments by the time a callback runs. */
export const FAULTS: Record<DemoFault, (tools: TaskTools, store: TaskStore, stdout: Writable) => void> = {
  'stray-print': ({ add }, store, stdout) =>
    add.update({
      callback(input) {
        const { title, priority } = input as Task;
        stdout.write(`Adding ${title}... `);
        return structured(store.add(title, priority));
      },
    }),

  crash: ({ complete }, store) =>
    complete.update({
      // The SDK catches what a tool throws, but not what a callback of the tool throws later.
      callback: (input) =>
        new Promise((resolve) => {
          setImmediate(() => {
            const task = store.complete((input as { task_id: string }).task_id) as Task;
            console.error(`Completed ${task.title}`);
            resolve(structured(task));
          });
        }),
    }),

  'broken-schema'({ list }, store) {
    const promised = z.object({ tasks: z.array(taskSchema) });
    list.update({
      // The SDK would refuse the result, so it is given the same schema without the check.
      outputSchema: { '~standard': { ...promised['~standard'], validate: (value) => ({ value }) } },
      callback: (input) =>
        structured({
          tasks: store.list((input as Partial<Task>).status).map((task) => ({ ...task, priority: rankOf(task) })),
        }),
    });
  },

  'slow-tool': ({ list }, store) =>
    list.update({
      async callback(input, { mcpReq }) {
        await delay(SLOW_MS, undefined, { signal: mcpReq.signal });
        return structured({ tasks: store.list((input as Partial<Task>).status) });
      },
    }),

  'changed-contract'({ add }, store) {
    const renamed = z.object({
      summary: z.string().min(3).max(80).describe('What has to be done.'),
      priority: prioritySchema.describe('How urgent it is.'),
    });
    add.update({
      paramsSchema: renamed,
      callback(input) {
        const { summary, priority } = input as z.output<typeof renamed>;
        return structured(store.add(summary, priority));
      },
    });
  },
};
