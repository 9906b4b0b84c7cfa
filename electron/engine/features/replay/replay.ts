// A fixture file, the verdicts of its latest run, and the changes made to it.
import type { ReplayState, ShownDifference, Verdict } from '#shared/api/replay';
import { answerOf, labelOf, methodOf, withAnswer } from '#shared/fixtures/answer';
import { differences, withDifferences, type Difference } from '#shared/fixtures/compare';
import type { Exchange, Fixture, MatchRules } from '#shared/fixtures/fixture';
import { GeneratedIds } from '#shared/fixtures/generated';
import { formatPath } from '#shared/fixtures/paths';
import { dig, tryParse } from '#shared/json/value';
import { createdTaskId } from '#shared/wire/message';
import { META } from '#shared/wire/revisions';
import type { Work } from '#shared/work';
import type { FixtureFile } from '../../storage/fixtures/read';
import { rewriteFixture } from '../../storage/fixtures/rewrite';
import { writeProjectFile } from '../../system/project-file';
import type { Played, Player } from './player';

const SHOWN_VERDICTS = 200;
const OPENING_METHODS = ['initialize', 'server/discover'];

/** What the protocol itself lets differ between two runs. */
function volatilePaths({ request, response }: Exchange): Required<MatchRules> {
  const method = methodOf(request.body);
  const typeOnly = ['$.asked[*].params.elicitationId', '$.error.data.elicitations[*].elicitationId'];
  const ignore = ['$.asked[*].params._meta'];
  // Every 2026 result repeats the server's version, and a release should change one exchange at most.
  if (method !== 'server/discover') ignore.push(formatPath(['result', '_meta', META.serverInfo, 'version']));
  if (!response?.body?.includes('"taskId"')) return { ignore, typeOnly };
  const result = dig(tryParse(response.body), 'result');
  const status = dig(result, 'status');
  const inPassing = status === 'working' || (status === 'input_required' && dig(result, 'inputRequests') === undefined);
  if (method === 'tasks/get' && inPassing) typeOnly.push('$.result');
  const fields = ['createdAt', 'lastUpdatedAt'];
  if (createdTaskId(result) !== undefined) fields.push('status', 'statusMessage');
  return { ignore: [...ignore, ...fields.flatMap((name) => [`$.result.${name}`, `$.result.task.${name}`])], typeOnly };
}

const merged = (...all: (MatchRules | undefined)[]): Required<MatchRules> => ({
  ignore: all.flatMap((rules) => rules?.ignore ?? []),
  typeOnly: all.flatMap((rules) => rules?.typeOnly ?? []),
});

interface Attempt {
  played: Played;
  seconds: number;
  differences: Difference[];
  accepted?: boolean;
}

export class Replay {
  readonly fixture: Fixture;
  unsaved = false;
  readonly #changes = new Map<number, Exchange | undefined>();
  /** By exchange, the later ones that were skipped because of its live answer. */
  readonly #continuations = new Map<number, number[]>();
  #outcomes: Attempt[] = [];
  /** The exchanges that did not pass as they were played, or have been changed since. All others have passed or wait. */
  readonly #notable = new Set<number>();
  #player: Player | undefined;
  #ids = new GeneratedIds();

  constructor(private readonly file: FixtureFile) {
    this.fixture = file.fixture;
  }

  /** The same fixture with no verdicts, for reading. */
  unplayed(): Replay {
    return new Replay(this.file);
  }

  reset(): void {
    this.#outcomes = [];
    this.#notable.clear();
    this.#continuations.clear();
    this.#ids = new GeneratedIds();
  }

  /** Plays each exchange on the player's open connection. It stops at the first that gets no answer. */
  async run(player: Player, signal: AbortSignal, onVerdict: (index: number) => void): Promise<void> {
    this.#player = player;
    const { exchanges } = this.fixture;
    for (const [index, exchange] of exchanges.entries()) {
      const start = performance.now();
      const played = await this.#play(player, index, exchange, signal);
      if (signal.aborted) return;
      this.#outcomes[index] = { played, seconds: (performance.now() - start) / 1000, differences: [] };
      if (played.type === 'skipped' && played.source !== undefined)
        this.#continuations.set(played.source, [...(this.#continuations.get(played.source) ?? []), index]);
      this.#learnIds(index);
      this.#judge(index);
      if (this.stateOf(index) !== 'passed') this.#notable.add(index);
      onVerdict(index);
      if (played.type === 'failed') return;
    }
  }

  async #play(player: Player, index: number, exchange: Exchange, signal: AbortSignal): Promise<Played> {
    if (this.#changes.has(index) && !this.#changes.get(index)) return { type: 'skipped', reason: 'It was removed.' };
    if (exchange.reconnect) this.#ids.restart();
    const played = await player.play(index, this.#ids.carryInto(exchange), signal);
    // A rule may have let the answer pass that left nothing to continue, and then only this exchange can tell.
    const unreported =
      played.type === 'skipped' && played.source !== undefined && this.stateOf(played.source) === 'passed';
    return unreported ? { type: 'failed', reason: played.reason } : played;
  }

  #learnIds(index: number): void {
    const { request, rules } = this.#exchange(index);
    if (!rules && !this.fixture.rules) return;
    const { expected, actual } = this.#answers(index);
    if (actual) this.#ids.learn(request.body, expected, actual, merged(this.fixture.rules, rules));
  }

  #wasCompared(index: number): boolean {
    const { expected, actual } = this.#answers(index);
    const rules = merged(this.fixture.rules, this.#exchange(index).rules);
    return actual !== undefined && differences(expected, '{}', rules).length > 0;
  }

  /** Why a run with no difference is still no pass. An opening counts only in a fixture that asks nothing else. */
  get emptiness(): string | undefined {
    const { exchanges } = this.fixture;
    if (exchanges.some((_, index) => ['differs', 'failed', 'waiting'].includes(this.stateOf(index)))) return undefined;
    const isCall = ({ request: { body } }: Exchange) => {
      const method = methodOf(body);
      return !OPENING_METHODS.includes(method) && !method.startsWith('notifications/');
    };
    const hasCalls = exchanges.some(isCall);
    return exchanges.some((exchange, index) => (!hasCalls || isCall(exchange)) && this.#wasCompared(index))
      ? undefined
      : 'No answer was compared, so this is not a pass. Every request was skipped, expects no answer, or is wholly ignored by a rule.';
  }

  #exchange(index: number): Exchange {
    const exchange = this.fixture.exchanges[index];
    if (!exchange) throw new Error(`The fixture has no exchange ${index + 1}.`);
    return exchange;
  }

  /** The HTTP status counts if both sides have one, or if a failing one is all that the exchange expects. */
  #answers(index: number): { expected: string; actual?: string; live?: Exchange } {
    const exchange = this.#exchange(index);
    const played = this.#outcomes[index]?.played;
    if (played?.type !== 'answered') return { expected: answerOf(exchange, true) };
    const { live } = played;
    const { status, body } = exchange.response ?? {};
    const withStatus = status !== undefined && (live.response?.status !== undefined || (status >= 400 && !body));
    return { expected: answerOf(exchange, withStatus), actual: answerOf(live, withStatus), live };
  }

  #judge(index: number): void {
    const outcome = this.#outcomes[index];
    const { expected, actual } = this.#answers(index);
    if (outcome?.played.type !== 'answered' || !this.#player || actual === undefined) return;
    const exchange = this.#exchange(index);
    if (expected === actual) {
      outcome.differences = [];
      // The recorded answer can stand for the live one, which a long replay then need not keep.
      const { request, during, response } = exchange;
      outcome.played.live = { request, during, response: { ...outcome.played.live.response, body: response?.body } };
      return;
    }
    const { secrets } = this.#player;
    const rules = merged(this.fixture.rules, exchange.rules, volatilePaths(exchange));
    // A mock answers with the masks themselves.
    outcome.differences = differences(secrets.fill(expected), secrets.fill(actual), rules).filter(
      (difference) => !this.#ids.explains(difference),
    );
  }

  #masked(json: string): string {
    return this.#player?.secrets.mask(json) ?? json;
  }

  #maskedPath(path: Difference['path']): Difference['path'] {
    const masked = JSON.parse(this.#masked(JSON.stringify(path.map(String)))) as string[];
    return path.map((step, at) => (typeof step === 'number' ? step : (masked[at] ?? step)));
  }

  stateOf(index: number): Verdict['state'] {
    const outcome = this.#outcomes[index];
    if (outcome?.played.type !== 'answered') return outcome?.played.type ?? 'waiting';
    if (outcome.differences.length > 0) return 'differs';
    return outcome.accepted ? 'accepted' : 'passed';
  }

  /** How many exchanges the latest run has reached. */
  get played(): number {
    return this.#outcomes.length;
  }

  /** Costs only as much as there is to look at, however long the fixture. */
  overview(): Pick<ReplayState, 'counts' | 'verdicts' | 'total'> {
    const total = this.fixture.exchanges.length;
    const [waiting, passed] = [total - this.played, this.played - this.#notable.size];
    const counts = { waiting, passed, differs: 0, accepted: 0, skipped: 0, failed: 0 };
    const shown = Array.from({ length: Math.min(total, SHOWN_VERDICTS) }, (_, index) => index);
    for (const index of [...this.#notable].sort((a, b) => a - b)) {
      const state = this.stateOf(index);
      if (++counts[state] <= SHOWN_VERDICTS && index >= SHOWN_VERDICTS && state !== 'passed') shown.push(index);
    }
    return { counts, total, verdicts: shown.map((index) => this.verdict(index)) };
  }

  verdict(index: number): Verdict {
    const { played, seconds } = this.#outcomes[index] ?? {};
    const reason = played && 'reason' in played ? played.reason : undefined;
    return {
      index,
      label: labelOf(this.#exchange(index)),
      state: this.stateOf(index),
      reason,
      rowId: played?.row || undefined,
      seconds,
    };
  }

  /** The first `limit` of them, with secrets masked. */
  differencesOf(index: number, limit: number): { differences: ShownDifference[]; moreDifferences: number } {
    const all = this.#outcomes[index]?.differences ?? [];
    const shown = all.slice(0, limit).map(({ path, expected, actual }) => {
      const steps = this.#maskedPath(path);
      return {
        path: formatPath(steps),
        rulePath: formatPath(steps, { anyIndex: true }),
        expected: expected && this.#masked(expected),
        actual: actual && this.#masked(actual),
      };
    });
    return { differences: shown, moreDifferences: all.length - shown.length };
  }

  /** The recorded answer, and what accepting the live one would make of it. */
  comparison(index: number): { expected: string; actual: string } {
    const { expected, actual = expected } = this.#answers(index);
    // A key that is a secret stands in the fixture as a mask, and in a difference as its value.
    const found = (this.#outcomes[index]?.differences ?? []).flatMap(({ path }) => [
      { path },
      { path: this.#maskedPath(path) },
    ]);
    return { expected, actual: found.length > 0 ? withDifferences(expected, this.#masked(actual), found) : expected };
  }

  #change(index: number, exchange: Exchange): void {
    this.fixture.exchanges[index] = exchange;
    this.#changes.set(index, exchange);
    this.unsaved = true;
    this.#judge(index);
    if (this.#outcomes[index]) this.#notable.add(index);
  }

  /** Takes the live answer into the fixture, and removes the exchanges that it leaves nothing to continue. */
  accept(index: number): void {
    const outcome = this.#outcomes[index];
    const { live } = this.#answers(index);
    if (!outcome?.differences.length || !live) return;
    const during = live.during.map(({ from, body }) => ({ from, body: this.#masked(body) }));
    this.#change(index, withAnswer(this.#exchange(index), this.comparison(index).actual, { ...live, during }));
    outcome.accepted = true;
    for (const later of this.#continuations.get(index) ?? []) this.#changes.set(later, undefined);
  }

  *acceptingAll(): Work<void> {
    const { length } = this.fixture.exchanges;
    for (let index = 0; index < length; index++) {
      this.accept(index);
      yield index / length;
    }
  }

  setRule(index: number, path: string, kind: keyof MatchRules | undefined): void {
    const exchange = this.#exchange(index);
    const paths = (list: keyof MatchRules) => [
      ...(exchange.rules?.[list] ?? []).filter((other) => other !== path),
      ...(list === kind ? [path] : []),
    ];
    this.#change(index, { ...exchange, rules: { ignore: paths('ignore'), typeOnly: paths('typeOnly') } });
  }

  /** A file that exists keeps its permissions, and a link to it stays a link. */
  *saving(path: string): Work<void> {
    writeProjectFile(path, yield* rewriteFixture(this.file, this.#changes));
    this.unsaved = false;
  }
}
