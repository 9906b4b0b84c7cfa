// In 2025-11-25 a server may ask its question as a task, and poll the client for the answer.
import type { Answer, Question } from '#shared/api/protocol';
import { quote, withDefault } from '#shared/json/edit';
import { stringAt } from '#shared/json/spans';
import { ERROR_CODE, META } from '#shared/wire/revisions';

const POLL_INTERVAL_MS = 500;

export const refusal = (code: number, message: string): Answer => ({ error: JSON.stringify({ code, message }) });

interface Task {
  state: { taskId: string; status: string; createdAt: string; lastUpdatedAt: string; ttl: null; pollInterval: number };
  cancel: AbortController;
  answer: Promise<Answer | undefined>;
}

const settle = ({ state }: Task, status: string) =>
  Object.assign(state, { status, lastUpdatedAt: new Date().toISOString() });

export class ClientTasks {
  readonly #tasks = new Map<string, Task>();

  start(work: (signal: AbortSignal) => Promise<Answer | undefined>): Answer {
    const now = new Date().toISOString();
    const cancel = new AbortController();
    const state = {
      taskId: crypto.randomUUID(),
      status: 'working',
      createdAt: now,
      lastUpdatedAt: now,
      ttl: null,
      pollInterval: POLL_INTERVAL_MS,
    };
    const task: Task = { state, cancel, answer: work(cancel.signal) };
    this.#tasks.set(state.taskId, task);
    void task.answer.then((answer) => answer && settle(task, 'result' in answer ? 'completed' : 'failed'));
    return { result: JSON.stringify({ task: state }) };
  }

  /** Answers `tasks/get`, `tasks/result`, `tasks/cancel` and `tasks/list`. */
  async answer({ method, params }: Question): Promise<Answer> {
    if (method === 'tasks/list')
      return { result: JSON.stringify({ tasks: Array.from(this.#tasks.values(), ({ state }) => state) }) };
    const task = this.#tasks.get(stringAt(params, 'taskId') ?? '');
    if (!task) return refusal(ERROR_CODE.invalidParams, 'There is no such task.');
    if (method === 'tasks/result') {
      const answer = (await task.answer) ?? refusal(ERROR_CODE.invalidParams, 'The task was cancelled.');
      const related = `{"taskId":${quote(task.state.taskId)}}`;
      return 'result' in answer ? { result: withDefault(answer.result, ['_meta', META.relatedTask], related) } : answer;
    }
    if (method === 'tasks/cancel') {
      if (task.state.status !== 'working') return refusal(ERROR_CODE.invalidParams, 'The task has already ended.');
      settle(task, 'cancelled');
      task.cancel.abort();
    }
    return { result: JSON.stringify(task.state) };
  }

  withdrawAll(): void {
    for (const { cancel } of this.#tasks.values()) cancel.abort();
  }
}
