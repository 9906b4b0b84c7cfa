import { completable, ResourceNotFoundError, ResourceTemplate, type McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { prioritySchema, type Task, type TaskStore } from './tasks';

const BOARD_URI = 'tasks://board';
const taskUri = (id: string) => `tasks://task/${id}`;

/** The resources that change when a task does. */
export const urisOf = (id: string): string[] => [BOARD_URI, taskUri(id)];

const checklist = (tasks: Task[]) =>
  tasks
    .map((task) => `- [${task.status === 'done' ? 'x' : ' '}] ${task.id} ${task.title} (${task.priority})`)
    .join('\n');

const startingWith = (typed: string, choices: string[]) =>
  choices.filter((choice) => choice.toLowerCase().startsWith(typed.toLowerCase()));

export function registerResources(server: McpServer, store: TaskStore): void {
  server.registerResource(
    'board',
    BOARD_URI,
    {
      title: 'Task board',
      description: 'Every task, as a checklist. It changes with them.',
      mimeType: 'text/markdown',
    },
    ({ href }) => ({
      contents: [{ uri: href, mimeType: 'text/markdown', text: `# Tasks\n\n${checklist(store.list())}\n` }],
    }),
  );

  const ids = () => store.list().map((task) => task.id);
  server.registerResource(
    'task',
    new ResourceTemplate(taskUri('{id}'), { list: undefined, complete: { id: (typed) => startingWith(typed, ids()) } }),
    { title: 'One task', description: 'A task by its id, such as T-1.', mimeType: 'application/json' },
    ({ href }, { id }) => {
      const task = store.get(String(id));
      if (!task) throw new ResourceNotFoundError(href);
      return { contents: [{ uri: href, mimeType: 'application/json', text: JSON.stringify(task) }] };
    },
  );
}

export function registerPrompts(server: McpServer, store: TaskStore): void {
  server.registerPrompt(
    'plan_day',
    {
      title: 'Plan the day',
      description: 'Asks a model to order the open tasks of one priority.',
      argsSchema: z.object({
        priority: completable(
          z
            .string()
            .refine((text) => prioritySchema.safeParse(text).success, 'Use low, normal or high.')
            .describe('low, normal or high.'),
          (typed) => startingWith(typed, prioritySchema.options),
        ),
      }),
    },
    ({ priority }) => {
      const tasks = checklist(store.list('open').filter((task) => task.priority === priority));
      const text = `Put my open ${priority}-priority tasks in the order I should do them.\n\n${tasks || 'There are none.'}`;
      return { messages: [{ role: 'user', content: { type: 'text', text } }] };
    },
  );
}
