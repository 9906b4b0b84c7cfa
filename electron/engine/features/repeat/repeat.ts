import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { ErrorGroup, RepeatPlan, RepeatReport, RepeatResult } from '#shared/api/stats';
import { clip, formatCount } from '#shared/format';
import { asNumber, asString, dig } from '#shared/json/value';
import { limits } from '#shared/limits';
import { planProblem } from '#shared/repeat';
import { latencyOf } from '#shared/stats/latency';
import { answerIn } from '#shared/wire/answer';
import { describeRpcError } from '#shared/wire/message';
import type { Connection } from '../../client/connect';
import { runCall, type CallEnd, type CallOptions } from '../../client/run-call';
import type { RowTable } from '../../model/index/tables';

const MESSAGE_CHARS = 300;
/** A call that fails before it reaches a socket never waits, and a run of them must not lock out a cancellation. */
const TURN_MS = 20;

type Fault = Pick<ErrorGroup, 'kind' | 'message'>;

function faultOf({ method, reply }: CallEnd): Fault | undefined {
  if (reply.type === 'sent') return undefined;
  if (reply.type === 'unanswered') {
    const status = reply.http?.status ?? 0;
    const lost = status >= 300 ? `HTTP ${status}` : 'No answer';
    return { kind: reply.reason === 'timeout' ? 'Timeout' : lost, message: reply.failure.message };
  }
  const place = answerIn(method, reply.value);
  if (place.type === 'ended') return { kind: `Task ${place.status}`, message: place.statusMessage ?? '' };
  if (place.type === 'unfinished') return { kind: 'No result', message: 'The call ended with no result.' };
  if (place.type === 'error')
    return {
      kind: `JSON-RPC error ${asNumber(dig(place.value, 'code')) ?? 'with no code'}`,
      message: describeRpcError(place.value),
    };
  if (dig(place.value, 'isError') !== true) return undefined;
  const content = dig(place.value, 'content');
  return { kind: 'Tool error', message: (Array.isArray(content) && asString(dig(content[0], 'text'))) || '' };
}

/** Keeps one number a call, so that a long run holds no payloads. */
class Tally {
  succeeded = 0;
  failed = 0;
  cancelled = 0;
  /** The calls that got a JSON-RPC response, and those that have a latency. */
  answered = 0;
  samples = 0;
  readonly durations: Float64Array;
  readonly errors = new Map<string, ErrorGroup>();

  constructor(
    private readonly connection: Connection,
    private readonly rows: RowTable,
    count: number,
  ) {
    this.durations = new Float64Array(count);
  }

  add(end: CallEnd, cancelling: boolean): void {
    const fault = faultOf(end);
    if (fault && cancelling) {
      this.cancelled++;
      return;
    }
    if (fault) this.#addFault(fault, end.row);
    else this.succeeded++;
    const { reply } = end;
    if (reply.type === 'response') this.answered++;
    // A call that Wirelens stopped between two rounds has no exchange of its own.
    if (reply.type === 'response' || (reply.http && this.rows.isAnswered(reply.row)))
      this.durations[this.samples++] = this.rows.spanMs(end.row, reply.row);
  }

  #addFault(fault: Fault, row: number): void {
    this.failed++;
    const kind = this.errors.has(fault.kind) || this.errors.size < limits.repeatErrorKinds ? fault.kind : 'Other';
    const group = this.errors.get(kind);
    if (group) group.count++;
    else {
      const message = clip(this.connection.recorder.vault.mask(fault.message), MESSAGE_CHARS);
      this.errors.set(kind, { kind, count: 1, message, row });
    }
  }
}

/** Makes one call many times. Each of `concurrency` lanes starts its next call when its last has ended. */
export async function repeatCall(
  connection: Connection,
  rows: RowTable,
  { method, params }: { method: string; params: string },
  { count, concurrency }: RepeatPlan,
  { signal, onProgress }: CallOptions,
): Promise<RepeatResult> {
  const problem = planProblem('count', count) ?? planProblem('concurrency', concurrency);
  if (problem) throw new Error(`The call cannot be repeated ${count} times, ${concurrency} at a time. ${problem}`);
  if (signal) setMaxListeners(0, signal);
  const tally = new Tally(connection, rows, count);
  const began = performance.now();
  let turnEnds = began + TURN_MS;
  let started = 0;
  let first = Infinity;
  let last: CallEnd | undefined;

  const tell = ({ succeeded, failed } = tally) =>
    onProgress?.({
      progress: succeeded + failed,
      total: count,
      message: failed ? `${formatCount(failed)} failed` : undefined,
    });

  async function runLane() {
    while (started < count && connection.isOpen && !signal?.aborted) {
      started++;
      last = await runCall(connection, method, params, { signal });
      first = Math.min(first, last.row);
      tally.add(last, signal?.aborted === true);
      tell();
      if (performance.now() < turnEnds) continue;
      await setImmediate();
      turnEnds = performance.now() + TURN_MS;
    }
  }

  const lanes = Math.min(concurrency, count);
  tell();
  await Promise.all(Array.from({ length: lanes }, runLane));
  if (!last) throw new Error('The server is not connected.');
  const elapsedMs = performance.now() - began;
  const { succeeded, failed, cancelled, answered, samples } = tally;
  const cause = signal?.aborted ? 'cancelled' : 'disconnected';
  const report: RepeatReport = {
    count,
    concurrency: lanes,
    succeeded,
    failed,
    cancelled,
    stopped: succeeded + failed < count ? cause : undefined,
    elapsedMs,
    throughput: (answered * 1000) / elapsedMs,
    latency: latencyOf(tally.durations.subarray(0, samples)),
    errors: [...tally.errors.values()].sort((a, b) => b.count - a.count),
    rows: { first, last: rows.count },
  };
  return { report, rowId: last.row };
}
