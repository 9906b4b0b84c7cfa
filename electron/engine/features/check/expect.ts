// What a probe gets back, and what it makes of that.
import type { CheckStatus } from '#shared/api/check';
import { dig } from '#shared/json/value';
import type { Level } from '#shared/rules/rule';
import { describeRpcError } from '#shared/wire/message';
import type { HttpResponse } from '../../net/http/client';

export interface ProbeAnswer {
  row: number;
  http?: HttpResponse;
  result?: unknown;
  error?: unknown;
  /** The server provably owes an answer, and this is what it did instead. */
  silence?: string;
}

export interface ProbeResult {
  outcome: CheckStatus;
  detail: string;
  row?: number;
  /** Where the transport gives the rule another level than the revision does. */
  level?: Level;
}

/** Thrown when what happened says nothing about the rule, which is then reported as not checked. */
export class Unclear extends Error {
  constructor(
    message: string,
    readonly row?: number,
  ) {
    super(message);
  }
}

export const codeOf = ({ error }: ProbeAnswer): unknown => dig(error, 'code');
export const statusOf = ({ http }: ProbeAnswer): number => http?.status ?? 0;
export const served = ({ result }: ProbeAnswer): boolean => result !== undefined;

function describeAnswer(answer: ProbeAnswer): string {
  if (answer.silence) return answer.silence;
  if (served(answer)) return dig(answer.result, 'isError') === true ? 'a result with isError' : 'a result';
  const error = answer.error === undefined ? '' : `the error "${describeRpcError(answer.error)}"`;
  const status = answer.http && answer.http.status !== 202 ? `HTTP ${answer.http.status}` : '';
  return [status, error].filter(Boolean).join(' with ') || 'an answer without a result';
}

export const got = (what: string, answer: ProbeAnswer): string => `${what} got ${describeAnswer(answer)}.`;

export const probeResult = (outcome: CheckStatus, what: string, answer: ProbeAnswer): ProbeResult => ({
  outcome,
  detail: got(what, answer),
  row: answer.row,
});

export const judge = (right: boolean, what: string, answer: ProbeAnswer, expected: string): ProbeResult =>
  right
    ? probeResult('passed', what, answer)
    : { outcome: 'failed', detail: `${got(what, answer)} Expected: ${expected}.`, row: answer.row };

/** Statuses that come from a login, a rate limit or a proxy, before the server has judged the request. */
const GATEWAY_STATUSES = [401, 403, 407, 408, 429];

/** Throws unless the status is the server's own judgement of the request. `meant` are those that the probe asks about. */
export function requireOwnStatus(what: string, answer: ProbeAnswer, ...meant: number[]): void {
  const status = statusOf(answer);
  const foreign =
    GATEWAY_STATUSES.includes(status) ||
    (status >= 300 && status < 400) ||
    (status >= 500 && (status > 500 || answer.error === undefined));
  if (foreign && !meant.includes(status))
    throw new Unclear(`${got(what, answer)} That may come from a login, a rate limit or a proxy.`, answer.row);
}

/** Throws unless the server itself answered in JSON-RPC. */
export function requireMessage(what: string, answer: ProbeAnswer): void {
  requireOwnStatus(what, answer);
  if (!served(answer) && answer.error === undefined && !answer.silence)
    throw new Unclear(`${got(what, answer)} It holds no JSON-RPC message, so it may come from a proxy.`, answer.row);
}

/** `status` is given where the rule names one. */
export function expectError(what: string, answer: ProbeAnswer, code: number, status?: number): ProbeResult {
  requireMessage(what, answer);
  const right = codeOf(answer) === code && (status === undefined || statusOf(answer) === status);
  return judge(right, what, answer, `${status === undefined ? '' : `HTTP ${status} with `}error ${code}`);
}

export function expectStatus(what: string, answer: ProbeAnswer, status: number): ProbeResult {
  requireOwnStatus(what, answer, status);
  return judge(statusOf(answer) === status, what, answer, `HTTP ${status}`);
}

export async function runProbe<T>(attempt: () => Promise<T>): Promise<T | ProbeResult> {
  try {
    return await attempt();
  } catch (error) {
    if (error instanceof Unclear) return { outcome: 'unchecked', detail: error.message, row: error.row };
    throw error;
  }
}

/** Tries each part of a rule until one fails. The rule passes only if all of those that apply do. */
export async function everyPart(parts: (() => Promise<ProbeResult | undefined>)[]): Promise<ProbeResult | undefined> {
  const results: ProbeResult[] = [];
  for (const part of parts) {
    const found = await runProbe(part);
    if (found?.outcome === 'failed') return found;
    if (found) results.push(found);
  }
  const [first] = results;
  return (
    results.find(({ outcome }) => outcome !== 'passed') ??
    (first && { ...first, detail: results.map(({ detail }) => detail).join(' ') })
  );
}
