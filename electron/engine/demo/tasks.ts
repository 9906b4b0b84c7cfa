import * as z from 'zod';

export const prioritySchema = z.enum(['low', 'normal', 'high']);
export const statusSchema = z.enum(['open', 'done']);
export const taskIdSchema = z.string().regex(/^T-[0-9]+$/);
export const taskSchema = z.object({
  id: taskIdSchema,
  title: z.string(),
  priority: prioritySchema,
  status: statusSchema,
});

export type Task = z.output<typeof taskSchema>;

export class TaskStore {
  readonly #tasks = new Map<string, Task>();
  readonly #watchers = new Set<(id: string) => void>();
  #lastNumber = 0;

  constructor() {
    this.add('Write the release notes', 'normal');
    this.add('Fix the login redirect', 'high');
    this.complete(this.add('Update the screenshots', 'low').id);
  }

  list(status?: Task['status']): Task[] {
    return [...this.#tasks.values()].filter((task) => !status || task.status === status);
  }

  get(id: string): Task | undefined {
    return this.#tasks.get(id);
  }

  add(title: string, priority: Task['priority']): Task {
    return this.#put({ id: `T-${++this.#lastNumber}`, title, priority, status: 'open' });
  }

  complete(id: string): Task | undefined {
    const task = this.get(id);
    return task?.status === 'open' ? this.#put({ ...task, status: 'done' }) : task;
  }

  remove(id: string): void {
    if (this.#tasks.delete(id)) this.#announce(id);
  }

  /** Returns a function that stops watching. */
  watch(watcher: (id: string) => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  #put(task: Task): Task {
    this.#tasks.set(task.id, task);
    this.#announce(task.id);
    return task;
  }

  #announce(id: string) {
    for (const watcher of this.#watchers) watcher(id);
  }
}
