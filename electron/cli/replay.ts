import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { VerdictState } from '#shared/api/replay';
import { clip, errorMessage, formatCount, plural } from '#shared/format';
import { junitReport, type TestCase } from '#shared/junit';
import { FailureError } from '../engine/failure';
import { describeFileError } from '../engine/files';
import { Player, replayFailure } from '../engine/fixtures/player';
import { Replay } from '../engine/fixtures/replay';
import { withConnection } from './one-shot';
import { EXIT_FAILURE, EXIT_PROBLEM, oneLine, print, reportProblem } from './output';
import type { TargetArguments } from './target';

export interface ReplayOptions {
  update?: boolean;
  junit?: string;
}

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

function writeReport(path: string, suite: string, cases: TestCase[]): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, junitReport(suite, cases));
  } catch (error) {
    throw new Error(describeFileError(error, path), { cause: error });
  }
}

async function play(replay: Replay, target: TargetArguments): Promise<void> {
  const { revision } = replay.fixture;
  const { protocol = 'auto' } = target.options;
  if (revision && protocol !== 'auto' && protocol !== revision)
    throw new Error(
      `The fixture is in revision ${revision}, so it cannot replay in ${protocol}. Leave out --protocol.`,
    );
  const report = (index: number) => {
    const { state, label } = replay.verdict(index);
    const lines = explanation(replay, index).map((line) => `    ${line}`);
    return print([`${MARKS[state]} ${index + 1} ${oneLine(label)}`, ...lines].join('\n'));
  };
  let player: Player;
  await withConnection(
    target,
    () => replay.run(player, new AbortController().signal, report),
    (config, tape) => (player = new Player(replay.fixture, config, tape)).connection,
  );
}

export async function run(file: string, target: TargetArguments, { update, junit }: ReplayOptions): Promise<void> {
  if (junit && resolve(junit) === resolve(file))
    throw new Error('The report would overwrite the fixture. Give --junit another file.');
  const suite = basename(file);
  let replay: Replay;
  try {
    await play((replay = new Replay(file)), target);
  } catch (error) {
    // CI must not read an earlier run's report as this one's.
    if (junit)
      writeReport(junit, suite, [{ name: 'replay', problem: { type: 'error', message: errorMessage(error) } }]);
    throw new FailureError(replayFailure(error));
  }
  const indexes = [...replay.fixture.exchanges.keys()];
  const count = (state: string) => indexes.filter((index) => replay.stateOf(index) === state).length;
  if (update && !count('failed')) {
    for (const index of indexes) replay.accept(index);
    if (replay.unsaved) replay.save(file);
  }
  if (junit)
    writeReport(
      junit,
      suite,
      indexes.map((index) => testCase(replay, index)),
    );
  const tally = Object.entries(WORDS).flatMap(([state, word]) =>
    count(state) ? [`${formatCount(count(state))} ${word}`] : [],
  );
  await print(`\n${plural(indexes.length, 'exchange')}: ${tally.join(', ')}`);
  if (count('failed'))
    reportProblem(`A request got no answer${update ? `, so ${file} is unchanged` : ''}.`, EXIT_FAILURE);
  else if (count('skipped') === indexes.length)
    reportProblem('Every exchange was skipped, so nothing was checked.', EXIT_FAILURE);
  else if (count('differs'))
    reportProblem(
      'The answers differ. If the new ones are right, add --update. For a time or a generated id, add a rule to the fixture.',
      EXIT_PROBLEM,
    );
}
