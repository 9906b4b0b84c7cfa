import { basename } from 'node:path';
import type { VerdictState } from '#shared/api/replay';
import { clip, errorMessage, formatCount, plural } from '#shared/format';
import { junitReport, type TestCase } from '#shared/junit';
import { maskOf } from '#shared/secrets/masks';
import { FailureError } from '../engine/system/failure';
import { openFixture } from '../engine/storage/fixtures/file';
import { Player, replayFailure } from '../engine/features/replay/player';
import { Replay } from '../engine/features/replay/replay';
import type { FixtureSecrets } from '../engine/features/replay/secrets';
import { exitFor, onStopSignal } from '../launch/signals';
import { EXIT_FAILURE, EXIT_PROBLEM, oneLine, print, printAll, reportProblem } from './output';
import { finishShowing, progressBesideOutput } from './progress';
import { readyServer, unattended } from './ready-server';
import { expectReportFile, writeReportFile } from './report-file';
import { openTaping } from './taping';
import type { TargetArguments } from './target';
import { hasTerminal, prompt } from './terminal';

export interface ReplayOptions {
  update?: boolean;
  junit?: string;
}

const PRINT_DELAY_MS = 50;
const SHOWN_DIFFERENCES = 20;
const VALUE_CHARS = 400;
const LEAD_CHARS = 60;
const WORDS: Record<VerdictState, string> = {
  passed: 'passed',
  differs: 'differed',
  accepted: 'updated',
  skipped: 'skipped',
  failed: 'unanswered',
  waiting: 'not sent',
};
const MARKS: Record<VerdictState, string> = {
  passed: '✓',
  differs: '✗',
  accepted: '✓',
  skipped: '-',
  failed: '✗',
  waiting: '-',
};

/** Long values are cut round the place where they part. */
function excerpts(expected = '(nothing)', actual = '(nothing)'): string[] {
  let same = 0;
  while (same < expected.length && expected[same] === actual[same]) same++;
  const from = same > VALUE_CHARS - LEAD_CHARS ? same - LEAD_CHARS : 0;
  return [expected, actual].map((text) => clip(from ? `…${text.slice(from)}` : text, VALUE_CHARS));
}

function explanation(replay: Replay, index: number): string[] {
  const { differences, moreDifferences } = replay.differencesOf(index, SHOWN_DIFFERENCES);
  const lines = differences.flatMap(({ path, expected, actual }) => {
    const [wanted, got] = excerpts(expected, actual);
    return [path, `  expected: ${wanted}`, `  actual:   ${got}`];
  });
  if (moreDifferences > 0) lines.push(`and ${formatCount(moreDifferences)} more`);
  return replay.verdict(index).reason?.split('\n') ?? lines;
}

function testCase(replay: Replay, index: number): TestCase {
  const { label, state, seconds } = replay.verdict(index);
  const lines = explanation(replay, index);
  const type = ({ differs: 'failure', failed: 'error', skipped: 'skipped', waiting: 'skipped' } as const)[
    state as 'differs'
  ];
  const message =
    state === 'differs'
      ? lines
          .slice(0, 3)
          .map((line) => line.trim())
          .join(' ')
      : (lines[0] ?? 'It was not sent.');
  return { name: `${index + 1} ${label}`, seconds, problem: type && { type, message, details: lines.join('\n') } };
}

const errorCase = (message: string): TestCase => ({ name: 'replay', problem: { type: 'error', message } });

async function askForLacking(secrets: FixtureSecrets): Promise<void> {
  for (const { name, index } of hasTerminal() ? secrets.lacking : []) {
    const value = await prompt(`Exchange ${index + 1} sends ${maskOf(name)}. Its value: `, true);
    if (!value) return;
    secrets.supply(name, value);
  }
}

async function play(replay: Replay, target: TargetArguments): Promise<void> {
  const { revision } = replay.fixture;
  const { protocol = 'auto' } = target.options;
  if (revision && protocol !== 'auto' && protocol !== revision)
    throw new Error(
      `The fixture is in revision ${revision}, so it cannot replay in ${protocol}. Leave out --protocol.`,
    );
  // One write for each verdict would take a seventh of a long replay's time.
  const unprinted: string[] = [];
  const flush = () => printAll(unprinted.splice(0));
  const progress = progressBesideOutput();
  const report = (index: number) => {
    const { state, label } = replay.verdict(index);
    const lines = explanation(replay, index).map((line) => `    ${line}`);
    progress?.showShare('Replaying', index / replay.fixture.exchanges.length);
    // A reader that has gone away is dealt with on the stream itself.
    if (unprinted.length === 0) setTimeout(() => void flush().catch(() => {}), PRINT_DELAY_MS).unref();
    unprinted.push([`${MARKS[state]} ${index + 1} ${oneLine(label)}`, ...lines].join('\n'));
  };
  const server = await readyServer(target);
  const { recording, session, newRecorder, close } = await openTaping(server);
  // A replay shows no findings, and their schema checks would take a quarter of its time.
  recording.findings.backlog.blocker = () => new Promise(() => {});
  try {
    const player = new Player(replay.fixture, unattended(server.config), newRecorder);
    await askForLacking(player.secrets);
    onStopSignal((signal) => void player.close({ endSession: !recording.file }).finally(() => exitFor(signal)));
    await player
      .open(session)
      .then(() => replay.run(player, new AbortController().signal, report))
      .finally(() => player.close({ endSession: !recording.file }));
  } finally {
    progress?.erase();
    await flush();
    close();
  }
}

export async function run(file: string, target: TargetArguments, { update, junit }: ReplayOptions): Promise<void> {
  if (junit) expectReportFile(junit, target.options);
  const suite = basename(file);
  let replay: Replay;
  try {
    replay = new Replay(await finishShowing('Reading', await openFixture(file, { toBeFilled: update })));
    await play(replay, target);
  } catch (error) {
    // CI must not read an earlier run's report as this one's.
    if (junit) writeReportFile(junit, junitReport(suite, [errorCase(errorMessage(error))]));
    throw new FailureError(replayFailure(error));
  }
  const indexes = [...replay.fixture.exchanges.keys()];
  const count = (state: string) => indexes.filter((index) => replay.stateOf(index) === state).length;
  const { emptiness } = replay;
  if (update && !count('failed')) {
    await finishShowing('Updating', replay.acceptingAll());
    if (replay.unsaved) await finishShowing('Writing', replay.saving(file));
  }
  if (junit) {
    const cases = indexes.map((index) => testCase(replay, index));
    writeReportFile(junit, junitReport(suite, emptiness ? [...cases, errorCase(emptiness)] : cases));
  }
  const tally = Object.entries(WORDS).flatMap(([state, word]) =>
    count(state) ? [`${formatCount(count(state))} ${word}`] : [],
  );
  await print(`\n${plural(indexes.length, 'exchange')}: ${tally.join(', ')}`);
  if (count('failed'))
    reportProblem(`A request got no answer${update ? `, so ${file} is unchanged` : ''}.`, EXIT_FAILURE);
  else if (emptiness) reportProblem(emptiness, EXIT_FAILURE);
  else if (count('differs'))
    reportProblem(
      'The answers differ. If the new ones are right, add --update. For a time or a generated id, add a rule to the fixture.',
      EXIT_PROBLEM,
    );
}
