import type { ActiveCall, CallResult } from '#shared/api/calls';
import { progressOf, type CallEnd, type CallOptions } from '../../client/call';
import type { Connection } from '../../client/connection';
import type { Log } from '../../model/log';
import type { Catalog } from '../../model/views/catalog';
import { resultOfCall } from '../../model/views/results';

/** The calls in flight, with their progress. */
export class RunningCalls {
  readonly #running = new Map<ActiveCall, AbortController>();

  constructor(private readonly host: { recording: Log; catalog: Catalog; onChange: () => void }) {}

  async run(
    callId: string,
    connection: Connection,
    work: (options: CallOptions) => Promise<Pick<CallEnd, 'row' | 'reply'>>,
  ): Promise<CallResult> {
    const state: ActiveCall = { callId, serverId: connection.config.id };
    const cancel = new AbortController();
    const masked = (text: unknown) => (typeof text === 'string' ? connection.recorder.vault.mask(text) : undefined);
    this.#running.set(state, cancel);
    connection.auth?.allowAgain();
    try {
      const call = work({
        signal: cancel.signal,
        onRow: (rowId) => (state.rowId = rowId),
        onProgress: (params) => (state.progress = progressOf(params, connection)),
        onTask: (task) => (state.task = { ...task, message: masked(task.message) }),
      });
      const { row, reply } = await connection.serverRequests.during(cancel.signal, call);
      const failure = reply.type === 'unanswered' ? connection.masked(reply.failure) : undefined;
      if (row === 0) throw new Error(failure?.message ?? 'The call could not be recorded.');
      const result = await resultOfCall(this.host.recording, this.host.catalog, row);
      const instead = result.outcome.type === 'no-answer' ? result.outcome.instead : undefined;
      return failure ? { ...result, outcome: { type: 'no-answer', failure, instead } } : result;
    } finally {
      this.#running.delete(state);
      this.host.onChange();
    }
  }

  cancel(callId: string): void {
    for (const [state, cancel] of this.#running) if (state.callId === callId) cancel.abort();
  }

  states(): ActiveCall[] {
    return [...this.#running.keys()];
  }
}
