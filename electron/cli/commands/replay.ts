import { basename } from 'node:path';
import type { ExplainedVerdict, ReplayState, VerdictState } from '#shared/api/replay';
import { clip, errorMessage, formatCount, plural } from '#shared/format';
import { junitReport, type TestCase } from '#shared/junit';
import { maskOf, variableFor } from '#shared/secrets/masks';
import type { ServerCommand } from '../../engine/service/command-line';
import { FailureError } from '../../engine/system/failure';
import { EXIT_FAILURE, EXIT_PROBLEM, oneLine, print, printAll, reportProblem, warn } from '../output';
import { lineBesideOutput, showing } from '../progress';
import { expectReportFile, writeReportFile } from '../report-file';
import { withServer } from '../session';
import { withTargetOptions, type Declare, type TargetOptions } from '../target';
import { hasTerminal, prompt } from '../terminal';

interface ReplayOptions extends TargetOptions {
  update?: boolean;
  junit?: string;
}

const PRINT_DELAY_MS = 50;
const VALUE_CHARS = 400;
const LEAD_CHARS = 60;
/** How a verdict is marked, counted and reported to JUnit. */
const STATES: Record<VerdictState, { mark: string; word: string; type?: NonNullable<TestCase['problem']>['type'] }> = {
  passed: { mark: '✓', word: 'passed' },
  differs: { mark: '✗', word: 'differed', type: 'failure' },
  accepted: { mark: '✓', word: 'updated' },
  skipped: { mark: '-', word: 'skipped', type: 'skipped' },
  failed: { mark: '✗', word: 'unanswered', type: 'error' },
  waiting: { mark: '-', word: 'not sent', type: 'skipped' },
};

/** Long values are cut round the place where they part. */
function excerpts(expected = '(nothing)', actual = '(nothing)'): string[] {
  let same = 0;
  while (same < expected.length && expected[same] === actual[same]) same++;
  const from = same > VALUE_CHARS - LEAD_CHARS ? same - LEAD_CHARS : 0;
  return [expected, actual].map((text) => clip(from ? `…${text.slice(from)}` : text, VALUE_CHARS));
}

function explanation({ differences, moreDifferences, reason }: ExplainedVerdict): string[] {
  const lines = differences.flatMap(({ path, expected, actual }) => {
    const [wanted, got] = excerpts(expected, actual);
    return [path, `  expected: ${wanted}`, `  actual:   ${got}`];
  });
  if (moreDifferences > 0) lines.push(`and ${formatCount(moreDifferences)} more`);
  return reason?.split('\n') ?? lines;
}

function testCase(verdict: ExplainedVerdict): TestCase {
  const { index, label, state, seconds } = verdict;
  const lines = explanation(verdict);
  const { type } = STATES[state];
  const firstDifference = lines.slice(0, 3).map((line) => line.trim());
  const message = state === 'differs' ? firstDifference.join(' ') : (lines[0] ?? 'It was not sent.');
  return { name: `${index + 1} ${label}`, seconds, problem: type && { type, message, details: lines.join('\n') } };
}

const errorCase = (message: string): TestCase => ({ name: 'replay', problem: { type: 'error', message } });

/** Throws unless the person gives a value for each. */
async function askFor({ asked }: NonNullable<ReplayState['secrets']>): Promise<[string, string][]> {
  const typed: [string, string][] = [];
  for (const { name, index } of hasTerminal() ? asked : []) {
    const value = await prompt(`Exchange ${index + 1} sends ${maskOf(name)}. Its value: `, true);
    if (!value) break;
    typed.push([name, value]);
  }
  const lacking = asked
    .slice(typed.length)
    .map(
      ({ name, index }) =>
        `Exchange ${index + 1} sends ${maskOf(name)}. Set the environment variable ${variableFor(name)}.`,
    );
  if (lacking.length === 0) return typed;
  const why = 'Nothing was sent, because the fixture needs a secret that is not known.';
  throw new Error([why, ...lacking, 'In a terminal, replay asks for it.'].join('\n'));
}

function stateOf(api: ServerCommand): ReplayState {
  const state = api.replayState();
  if (!state) throw new Error('No fixture is open.');
  return state;
}

/** Prints the verdicts as they come, some at a time, since one write for each would take a seventh of a long replay. */
async function play(api: ServerCommand, typed?: [string, string][]): Promise<void> {
  let printed = 0;
  function printNew() {
    const verdicts = api.verdicts(printed);
    printed += verdicts.length;
    const lines = verdicts.flatMap((verdict) => [
      `${STATES[verdict.state].mark} ${verdict.index + 1} ${oneLine(verdict.label)}`,
      ...explanation(verdict).map((line) => `    ${line}`),
    ]);
    return printAll(lines);
  }
  // A reader that has gone away is dealt with on the stream itself.
  const timer = setInterval(() => void printNew().catch(() => {}), PRINT_DELAY_MS);
  await showing(api, api.replay(api.serverId, typed), undefined, lineBesideOutput()).finally(() =>
    clearInterval(timer),
  );
  await printNew();
  const { secrets, failure } = stateOf(api);
  if (secrets?.waiting) await play(api, await askFor(secrets));
  else if (failure && failure.cause !== 'nothing-compared') throw new FailureError(failure);
}

async function conclude(api: ServerCommand, file: string, { update, junit }: ReplayOptions): Promise<void> {
  if (update && !stateOf(api).counts.failed) {
    await showing(api, api.acceptAll());
    if (stateOf(api).unsaved) await showing(api, api.saveFixture(file));
  }
  const { counts, total, failure } = stateOf(api);
  if (junit) {
    const cases = api.verdicts(0, true).map(testCase);
    writeReportFile(junit, junitReport(basename(file), failure ? [...cases, errorCase(failure.message)] : cases));
  }
  const tally = Object.entries(STATES).flatMap(([state, { word }]) => {
    const count = counts[state as VerdictState];
    return count ? [`${formatCount(count)} ${word}`] : [];
  });
  await print(`\n${plural(total, 'exchange')}: ${tally.join(', ')}`);
  if (counts.failed)
    reportProblem(`A request got no answer${update ? `, so ${file} is unchanged` : ''}.`, EXIT_FAILURE);
  else if (failure) reportProblem(failure.message, EXIT_FAILURE);
  else if (counts.differs)
    reportProblem(
      'The answers differ. If the new ones are right, add --update. For a time or a generated id, add a rule to the fixture.',
      EXIT_PROBLEM,
    );
}

async function run(file: string, word: string | undefined, options: ReplayOptions): Promise<void> {
  const { update, junit, protocol = 'auto' } = options;
  if (junit) expectReportFile(junit, options);
  let played: ServerCommand | undefined;
  await withServer(word, { ...options, connects: false }, async (api, stopping) => {
    await showing(api, api.openFixture(file, { name: file, toBeFilled: update }));
    const { revision } = stateOf(api);
    if (revision && protocol !== 'auto' && protocol !== revision)
      throw new Error(
        `The fixture is in revision ${revision}, so it cannot replay in ${protocol}. Leave out --protocol.`,
      );
    await play(api);
    const { total, counts } = stateOf(api);
    if (stopping.aborted) warn(`Stopped at exchange ${total - counts.waiting + 1} of ${total}.`);
    else played = api;
  }).catch((error: unknown) => {
    // CI must not read an earlier run's report as this one's.
    if (junit) writeReportFile(junit, junitReport(basename(file), [errorCase(errorMessage(error))]));
    throw error;
  });
  // The verdict comes after the list of masks, as the last line of a CI log.
  if (played) await conclude(played, file, options);
}

export const declare: Declare = (program) => {
  withTargetOptions(program.command('replay'))
    .description("Send a fixture's requests, and compare the answers")
    .argument('<fixture>')
    .argument('[target]')
    .option('--update', 'rewrite the answers that differ, and keep the rules')
    .option('--junit <file>', 'write a JUnit XML report')
    .action(run);
};
