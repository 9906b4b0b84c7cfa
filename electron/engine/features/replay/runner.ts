import type { ExplainedVerdict, ReplayState, VerdictDetail } from '#shared/api/replay';
import type { Failure } from '#shared/api/servers';
import { clip } from '#shared/format';
import { prettyJson } from '#shared/json/layout';
import { limits } from '#shared/limits';
import type { ReadyServer } from '../../client/connect';
import type { ServerSession } from '../../client/resume';
import type { FixtureFile } from '../../storage/fixtures/read';
import type { Operation } from '../../system/operation';
import { Player, replayFailure } from './player';
import { Replay } from './replay';

const SHOWN_DIFFERENCES = 50;
const EXPLAINED_DIFFERENCES = 20;
const VALUE_CHARS = 200;

interface ReplayTarget {
  server: ReadyServer;
  gone: AbortSignal;
  resume?: ServerSession;
  /** The server's stored secrets. */
  own: Record<string, string>;
}

/** A fixture that is open, through its runs on one server after another. */
export class ReplayRunner {
  readonly replay: Replay;
  #running = false;
  #ranOn: string | undefined;
  #failure: Failure | undefined;
  #secrets: ReplayState['secrets'];
  /** By server, the names of the secrets that were typed for it. */
  readonly #typedNames = new Map<string, Set<string>>();

  constructor(
    private readonly fileName: string,
    file: FixtureFile,
    private readonly onChange: () => void,
  ) {
    this.replay = new Replay(file);
  }

  /** Never rejects: the state says how it ended. */
  async run(
    serverId: string,
    typed: Map<string, string>,
    operation: Operation,
    reach: () => Promise<ReplayTarget>,
  ): Promise<void> {
    [this.#running, this.#ranOn, this.#failure] = [true, serverId, undefined];
    this.replay.reset();
    this.onChange();
    try {
      await this.#play(serverId, await reach(), typed, operation);
    } catch (error) {
      if (!operation.signal.aborted) this.#failure = replayFailure(error);
    }
    this.#running = false;
    this.onChange();
  }

  async #play(serverId: string, target: ReplayTarget, typed: Map<string, string>, operation: Operation): Promise<void> {
    const { replay } = this;
    const stopped = AbortSignal.any([operation.signal, target.gone]);
    const typedBefore = this.#typedNames.get(serverId) ?? new Set<string>();
    this.#typedNames.set(serverId, typedBefore);
    const player = new Player(replay.fixture, target.server, { own: target.own, typedBefore });
    const asked = player.secrets.lacking;
    const waiting = asked.some(({ name }) => !typed.get(name));
    this.#secrets = asked.length > 0 ? { serverId, asked, waiting } : undefined;
    if (waiting || stopped.aborted) return;
    for (const { name } of asked) {
      typedBefore.add(name);
      player.secrets.supply(name, typed.get(name) ?? '');
    }
    const close = () => void player.close();
    stopped.addEventListener('abort', close);
    operation.stage = 'Replaying';
    try {
      await player.open(target.resume);
      await replay.run(player, stopped, (index) => {
        operation.showShare((index + 1) / replay.fixture.exchanges.length);
        this.onChange();
      });
    } finally {
      stopped.removeEventListener('abort', close);
      await player.close();
    }
    const { emptiness } = replay;
    if (emptiness) this.#failure = { message: emptiness, cause: 'nothing-compared' };
  }

  /** The fixture with the verdicts, if any, that it has on a server. */
  #seenFrom(serverId = this.#ranOn): Replay {
    return this.#running || serverId === this.#ranOn ? this.replay : this.replay.unplayed();
  }

  state(serverId?: string): ReplayState {
    const seen = this.#seenFrom(serverId);
    return {
      ...seen.overview(),
      fileName: this.fileName,
      revision: seen.fixture.revision,
      serverId: this.#ranOn,
      running: this.#running,
      failure: seen === this.replay ? this.#failure : undefined,
      secrets: this.#secrets,
      unsaved: this.replay.unsaved,
    };
  }

  verdicts(start: number, toTheEnd = false): ExplainedVerdict[] {
    const { replay } = this;
    const end = toTheEnd ? replay.fixture.exchanges.length : replay.played;
    return Array.from({ length: end - start }, (_, offset) => ({
      ...replay.verdict(start + offset),
      ...replay.differencesOf(start + offset, EXPLAINED_DIFFERENCES),
    }));
  }

  detail(index: number, serverId?: string): VerdictDetail {
    const replay = this.#seenFrom(serverId);
    const { expected, actual } = replay.comparison(index);
    const { differences, moreDifferences } = replay.differencesOf(index, SHOWN_DIFFERENCES);
    return {
      expected: prettyJson(expected, limits.shownChars),
      actual: prettyJson(actual, limits.shownChars),
      differences: differences.map((found) => ({
        ...found,
        expected: found.expected && clip(found.expected, VALUE_CHARS),
        actual: found.actual && clip(found.actual, VALUE_CHARS),
      })),
      moreDifferences,
      rules: replay.fixture.exchanges[index]?.rules ?? {},
    };
  }
}
