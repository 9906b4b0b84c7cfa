import { setTimeout as delay } from 'node:timers/promises';
import { inputRequired, inputResponse, type McpServer, type RegisteredTool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { prioritySchema, statusSchema, taskIdSchema, taskSchema, type TaskStore } from './tasks';

const READS = { readOnlyHint: true, openWorldHint: false };
const WRITES = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

const oneTaskInput = z.object({ task_id: taskIdSchema.describe('The id of a task, such as T-1.') });

/** Structured content, with the text copy that older clients read. */
export const structured = <Value>(value: Value) => ({
  content: [{ type: 'text' as const, text: JSON.stringify(value) }],
  structuredContent: value,
});

const noSuchTask = (id: string) => ({
  isError: true as const,
  content: [{ type: 'text' as const, text: `There is no task ${id}. Call list_tasks to see the ids.` }],
});

export type TaskTools = Record<'list' | 'add' | 'complete', RegisteredTool>;

export function registerTaskTools(server: McpServer, store: TaskStore): TaskTools {
  const list = server.registerTool(
    'list_tasks',
    {
      title: 'List tasks',
      description: 'Lists the tasks, oldest first.',
      inputSchema: z.object({ status: statusSchema.optional().describe('Leave it out to list every task.') }),
      outputSchema: z.object({ tasks: z.array(taskSchema) }),
      annotations: READS,
    },
    ({ status }) => structured({ tasks: store.list(status) }),
  );

  const add = server.registerTool(
    'add_task',
    {
      title: 'Add a task',
      description: 'Adds an open task, and returns it with its new id.',
      inputSchema: z.object({
        title: z.string().min(3).max(80).describe('What has to be done.'),
        priority: prioritySchema.default('normal').describe('How urgent it is.'),
      }),
      outputSchema: taskSchema,
      annotations: { ...WRITES, idempotentHint: false },
    },
    ({ title, priority }) => structured(store.add(title, priority)),
  );

  const complete = server.registerTool(
    'complete_task',
    {
      title: 'Complete a task',
      description: 'Marks a task as done.',
      inputSchema: oneTaskInput,
      outputSchema: taskSchema,
      annotations: { ...WRITES, idempotentHint: true },
    },
    ({ task_id }) => {
      const task = store.complete(task_id);
      return task ? structured(task) : noSuchTask(task_id);
    },
  );
  return { list, add, complete };
}

/** Tools that talk to the client while they run. */
export function registerInteractiveTools(server: McpServer, store: TaskStore): void {
  server.registerTool(
    'review_tasks',
    {
      title: 'Review the tasks',
      description: 'Goes slowly through the tasks, with progress and a log message for each. It can be cancelled.',
      inputSchema: z.object({
        seconds: z.number().min(0).max(300).default(3).describe('How long the whole review takes.'),
      }),
      outputSchema: z.object({ reviewed: z.int(), open: z.int() }),
      annotations: READS,
    },
    async ({ seconds }, { mcpReq }) => {
      const tasks = store.list();
      const progressToken = mcpReq._meta?.progressToken;
      for (const [index, task] of tasks.entries()) {
        await delay((seconds * 1000) / tasks.length, undefined, { signal: mcpReq.signal });
        const urgent = task.status === 'open' && task.priority === 'high';
        await mcpReq.log(urgent ? 'warning' : 'info', `${task.id} is ${task.status}: ${task.title}`, 'review');
        if (progressToken === undefined) continue;
        await mcpReq.notify({
          method: 'notifications/progress',
          params: { progressToken, progress: index + 1, total: tasks.length, message: `Reviewed ${task.id}` },
        });
      }
      return structured({ reviewed: tasks.length, open: tasks.filter((task) => task.status === 'open').length });
    },
  );

  server.registerTool(
    'delete_task',
    {
      title: 'Delete a task',
      description: 'Deletes a task, after asking the user to confirm.',
      inputSchema: oneTaskInput,
      outputSchema: z.object({ id: taskIdSchema, deleted: z.boolean() }),
      annotations: { ...WRITES, destructiveHint: true, idempotentHint: true },
    },
    ({ task_id }, { mcpReq }) => {
      const task = store.get(task_id);
      if (!task) return noSuchTask(task_id);
      const answer = inputResponse(mcpReq.inputResponses, 'confirmation');
      if (answer.kind !== 'elicit') {
        // For a 2025 client, the SDK turns this result into an `elicitation/create` request.
        const confirmation = inputRequired.elicit({
          message: `Delete ${task.id}, "${task.title}"?`,
          requestedSchema: {
            type: 'object',
            properties: { confirm: { type: 'boolean', title: 'Delete it for good' } },
            required: ['confirm'],
          },
        });
        return inputRequired({ inputRequests: { confirmation } });
      }
      const deleted = answer.action === 'accept' && answer.content?.confirm === true;
      if (deleted) store.remove(task.id);
      return structured({ id: task.id, deleted });
    },
  );
}
