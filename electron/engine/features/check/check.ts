import type { Advice, CheckReport, CheckResult } from '#shared/api/check';
import { clip } from '#shared/format';
import { asString, dig } from '#shared/json/value';
import { ruleById } from '#shared/rules/index';
import { levelIn, specificationUrl, type Level, type Rule } from '#shared/rules/rule';
import { isModern, MODERN_REVISION } from '#shared/wire/revisions';
import { resultOf } from '../../client/channel';
import { initialize, RefusedError, type Handshake } from '../../client/negotiate';
import type { Log } from '../../model/log';
import { FailureError, failureOf } from '../../system/failure';
import { adviceFor } from './advice';
import { Connector, type CheckTarget } from './connector';
import { runProbe, type ProbeResult } from './expect';
import { ProbeClient } from './probe-client';
import { PROBES } from './probes';

const DETAIL_CHARS = 600;

const greetLegacy: Handshake = (channel) => initialize(channel);

/** Finds a 2026 server that lacks `server/discover`. An older one may answer too, but never with a `resultType`. */
const greetWithoutDiscover: Handshake = async (channel) => {
  channel.revision = MODERN_REVISION;
  const result = resultOf(await channel.request('tools/list', undefined, { uncancellable: true }));
  if (asString(dig(result, 'resultType')) === undefined)
    throw new FailureError({ message: `The server does not speak revision ${MODERN_REVISION}.` });
  return { revision: MODERN_REVISION, capabilities: { tools: {} } };
};

const wasRefused = (error: unknown): boolean =>
  error instanceof Error && error.cause instanceof RefusedError && error.cause.reply.type === 'response';

export const newReport = (): CheckReport => ({ state: 'running', revisions: [], results: [], advice: [] });

/** One run of the probes against one server. `report` fills in as it goes. */
export class Check {
  readonly #connector: Connector;

  constructor(
    private readonly target: CheckTarget,
    private readonly log: Log,
    private readonly report: CheckReport,
    private readonly onProgress: (progress: { revision: string; done: number; total: number }) => void,
  ) {
    this.#connector = new Connector(target);
  }

  /** Never rejects. When it resolves, nothing that it started is running. */
  async run(): Promise<void> {
    const { report, target } = this;
    try {
      await this.#checkEras();
    } catch (error) {
      if (!target.signal.aborted) report.failure = failureOf(error);
    }
    await this.#connector.hangUp();
    await this.#addPassiveFindings();
    report.state = target.signal.aborted ? 'cancelled' : 'done';
  }

  async #open(handshake?: Handshake): Promise<ProbeClient> {
    const connection = await this.#connector.dial(handshake);
    const reopening = handshake ?? (connection.channel.modern || this.#pinned ? undefined : greetLegacy);
    return new ProbeClient(this.#connector, connection, reopening);
  }

  get #pinned(): boolean {
    return this.target.server.config.options.protocol !== 'auto';
  }

  async #checkEras(): Promise<void> {
    const first = await this.#open().catch(async (error: unknown) => {
      const mayBeModern = !this.#pinned || isModern(this.target.server.config.options.protocol);
      if (!mayBeModern || !wasRefused(error)) throw error;
      return this.#open(greetWithoutDiscover).catch(() => Promise.reject(error));
    });
    await this.#checkEra(first);
    if (this.#pinned || first.transport === 'sse') return;
    const other = await this.#open(first.modern ? greetLegacy : greetWithoutDiscover).catch(failureOf);
    this.target.signal.throwIfAborted();
    if (other instanceof ProbeClient) return this.#checkEra(other);
    this.#advise({
      topic: 'eras',
      title: 'Revisions',
      outcome: 'note',
      detail: first.modern
        ? `No connection in a 2025 revision opened, so that era is not checked. ${other.message}`
        : `Revision ${MODERN_REVISION} was not served, so that era is not checked.`,
    });
  }

  async #checkEra(client: ProbeClient): Promise<void> {
    const { report, target } = this;
    const { revision } = client;
    const due = Object.entries(PROBES).flatMap(([id, probe]) => {
      const rule = ruleById(id);
      const level = rule && levelIn(rule, revision);
      return rule && level ? [{ rule, level, probe }] : [];
    });
    const step = (done: number) => {
      target.signal.throwIfAborted();
      this.onProgress({ revision, done, total: due.length + 1 });
    };
    report.revisions.push(revision);
    step(0);
    const advice = await adviceFor(client, target.pageOrigin);
    step(1);
    for (const item of advice) this.#advise(item);
    for (const [index, { rule, level, probe }] of due.entries()) {
      client.purpose = rule.id;
      const result = await runProbe(() => probe(client));
      step(index + 2);
      if (result) this.#addProbed(rule, result.level ?? level, revision, result);
    }
    if (client.gaveUp) {
      throw new FailureError({
        message: 'The server stopped answering during the check.',
        hint: 'The last exchanges in the log show where. If it is only slow, allow it more time.',
      });
    }
  }

  #masked(detail: string): string {
    return clip(this.#connector.recorders[0]?.vault.mask(detail) ?? '', DETAIL_CHARS);
  }

  /** Advice that is the same in both eras is given once. */
  #advise(advice: Advice): void {
    const detail = this.#masked(advice.detail);
    const twin = this.report.advice.find((earlier) => earlier.detail === detail);
    if (twin) twin.revision = undefined;
    else this.report.advice.push({ ...advice, detail });
  }

  #add(rule: Rule, seen: Pick<CheckResult, 'level' | 'revision' | keyof ProbeResult>): void {
    const { id, why, fix, expectation } = rule;
    const outcome = seen.outcome === 'failed' && seen.level === 'note' ? 'note' : seen.outcome;
    const title = outcome === 'failed' || outcome === 'note' ? rule.title : (expectation ?? rule.title);
    const specification = specificationUrl(rule, seen.revision);
    this.report.results.push({ rule: id, title, expectation, ...seen, outcome, why, fix, specification });
  }

  #addProbed(rule: Rule, level: Level, revision: string, { outcome, row, detail: said }: ProbeResult): void {
    const detail = this.#masked(said);
    const found = outcome === 'failed' || outcome === 'note';
    if (found && row)
      this.#connector.recorders
        .at(-1)
        ?.report({ rule: rule.id, level: outcome === 'note' ? 'note' : level, row, message: detail });
    const muted = found && this.target.server.config.options.mutedRules.includes(rule.id);
    const shown = muted ? { outcome: 'note' as const, detail: `${detail} The rule is muted for this server.` } : {};
    this.#add(rule, { level, revision, outcome, row, detail, ...shown });
  }

  async #addPassiveFindings(): Promise<void> {
    const { findings } = this.log;
    await findings.settled();
    const own = new Set(this.#connector.recorders.map(({ connection }) => connection));
    for (const { rule: id, level, count, first } of findings.groups((connection) => own.has(connection))) {
      const rule = ruleById(id);
      const detail = count > 1 ? `${first.message} It was seen ${count} times.` : first.message;
      if (rule && !(id in PROBES)) this.#add(rule, { level, outcome: 'failed', row: first.row, detail });
    }
  }
}
