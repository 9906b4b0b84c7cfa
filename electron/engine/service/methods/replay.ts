import { basename } from 'node:path';
import type { ReplayApi, ReplayState, Verdict } from '#shared/api/replay';
import type { Failure } from '#shared/api/servers';
import { clip } from '#shared/format';
import { prettyJson } from '#shared/json/layout';
import { limits } from '#shared/limits';
import { FailureError } from '../../system/failure';
import { openFixture } from '../../storage/fixtures/file';
import { Player, replayFailure } from '../../features/replay/player';
import { Replay } from '../../features/replay/replay';
import type { FixtureSecrets } from '../../features/replay/secrets';
import type { Job } from '../../system/jobs';
import { Recorder } from '../../recording/recorder';
import type { Workspace } from '../session/session';
import type { LogView } from './log';

const SHOWN_VERDICTS = 200;
const SHOWN_DIFFERENCES = 50;
const VALUE_CHARS = 200;
const REST_FACTOR = 30;

interface Asking {
  typedBefore: ReadonlySet<string>;
  /** Supplies what the person typed, and says whether that is enough. */
  complete(secrets: FixtureSecrets): boolean;
}

/** The replay shows in the log as a server of its own, so that it does not pass for the window's connection. */
async function replayOn(
  workspace: Workspace,
  serverId: string,
  replay: Replay,
  signal: AbortSignal,
  asking: Asking,
): Promise<void> {
  const slot = workspace.server(serverId);
  if (slot.status.state !== 'connected') await slot.connect();
  if (slot.status.state === 'failed') throw new FailureError(slot.status.failure);
  if (signal.aborted) return;
  const { config, closing } = slot.connection;
  const shown = { ...slot.config, id: `${serverId}-replay`, name: `${slot.config.name}-replay` };
  const newRecorder = () => new Recorder(workspace, config, { shown });
  const own = workspace.vault.sendable(slot.secrets);
  const player = new Player(replay.fixture, config, newRecorder, { own, typedBefore: asking.typedBefore });
  if (!asking.complete(player.secrets)) return;
  const stopped = AbortSignal.any([signal, closing]);
  const close = () => void player.close();
  stopped.addEventListener('abort', close);
  try {
    await player.open();
    await replay.run(player, stopped);
  } finally {
    stopped.removeEventListener('abort', close);
    await player.close();
  }
  const { emptiness } = replay;
  if (emptiness) throw new Error(emptiness);
}

function overview(replay: Replay): Pick<ReplayState, 'counts' | 'verdicts' | 'total'> {
  const counts = { waiting: 0, passed: 0, differs: 0, accepted: 0, skipped: 0, failed: 0 };
  const verdicts: Verdict[] = [];
  const total = replay.fixture.exchanges.length;
  for (let index = 0; index < total; index++) {
    const state = replay.stateOf(index);
    const notable = state !== 'waiting' && state !== 'passed';
    if (++counts[state] <= SHOWN_VERDICTS && (notable || index < SHOWN_VERDICTS)) verdicts.push(replay.verdict(index));
  }
  return { counts, verdicts, total };
}

/** A replay outlives a page, so that after a reload it can still be watched and stopped. */
const byWorkspace = new WeakMap<Workspace, ReplayApi>();

export function replayApi({ workspace }: LogView): ReplayApi {
  const api = byWorkspace.get(workspace) ?? newReplayApi(workspace);
  byWorkspace.set(workspace, api);
  return api;
}

function newReplayApi(workspace: Workspace): ReplayApi {
  let fileName = '';
  let current: Replay | undefined;
  let running: AbortController | undefined;
  let failure: Failure | undefined;
  let ranOn: string | undefined;
  let secrets: ReplayState['secrets'];
  /** By server, the names of the secrets that were typed for it. */
  const typedNames = new Map<string, Set<string>>();
  function asking(serverId: string, typed: Map<string, string>): Asking {
    const typedBefore = typedNames.get(serverId) ?? new Set();
    typedNames.set(serverId, typedBefore);
    return {
      typedBefore,
      complete(needed) {
        const asked = needed.lacking;
        const waiting = asked.some(({ name }) => !typed.get(name));
        secrets = asked.length > 0 ? { serverId, asked, waiting } : undefined;
        if (waiting) return false;
        for (const { name } of asked) {
          typedBefore.add(name);
          needed.supply(name, typed.get(name) ?? '');
        }
        return true;
      },
    };
  }
  const opened = (): Replay => {
    if (!current) throw new Error('No fixture is open. Choose one first.');
    return current;
  };
  const ranElsewhere = (serverId?: string) => !running && serverId !== undefined && serverId !== ranOn;
  /** The fixture with the verdicts, if any, that it has on a server. */
  const seenFrom = (serverId?: string) => (ranElsewhere(serverId) ? opened().unplayed() : opened());
  function setRunning(run: AbortController | undefined) {
    running = run;
    workspace.replaying = run !== undefined;
    workspace.onChange();
  }
  let counted: { of: AbortController | undefined; overview: ReturnType<typeof overview>; staleAt: number } | undefined;
  /** The window asks on every frame of a run, and counting a long fixture that often would slow the run. */
  function overviewNow(replay: Replay) {
    const start = performance.now();
    if (!running || counted?.of !== running || start >= counted.staleAt) {
      const fresh = overview(replay);
      const now = performance.now();
      counted = { of: running, overview: fresh, staleAt: now - start < 1 ? now : now + (now - start) * REST_FACTOR };
    }
    return counted.overview;
  }
  return {
    async openFixture(path) {
      workspace.jobs.cancel('fixture');
      const read = async (job: Job) => job.pace(await openFixture(path, { name: basename(path) }));
      current = new Replay(await workspace.jobs.run('fixture', read));
      running?.abort();
      setRunning(undefined);
      failure = secrets = ranOn = undefined;
      fileName = basename(path);
    },
    replayState: (serverId) =>
      current && {
        ...overviewNow(seenFrom(serverId)),
        fileName,
        revision: current.fixture.revision,
        serverId: ranOn,
        running: !!running,
        failure: ranElsewhere(serverId) ? undefined : failure,
        secrets,
        unsaved: current.unsaved,
      },
    async replay(serverId, typed) {
      const replay = opened();
      running?.abort();
      const run = new AbortController();
      setRunning(run);
      failure = undefined;
      ranOn = serverId;
      replay.reset();
      try {
        await replayOn(workspace, serverId, replay, run.signal, asking(serverId, new Map(typed)));
      } catch (error) {
        if (!run.signal.aborted) failure = replayFailure(error);
      }
      if (running === run) setRunning(undefined);
    },
    cancelReplay: () => running?.abort(),
    verdictDetail(index, serverId) {
      const replay = seenFrom(serverId);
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
    },
    acceptAnswer: (index) => opened().accept(index),
    setMatchRule: (index, path, kind) => opened().setRule(index, path, kind),
    saveFixture: (path) => workspace.jobs.run('fixture', async (job) => job.pace(opened().saving(path))),
  };
}
