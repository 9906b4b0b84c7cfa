import type { CheckReport, CheckResult } from '#shared/api/check';
import { breaksMust, browserOrigin, gravestFirst, standingOf, summarizeCheck } from '#shared/check/report';
import { junitReport, type TestCase } from '#shared/junit';
import { failureText } from '../../engine/system/failure';
import { EXIT_FAILURE, EXIT_PROBLEM, oneLine, print, printAll, reportProblem } from '../output';
import { showing } from '../progress';
import { expectReportFile, writeReportFile } from '../report-file';
import { withServer } from '../session';
import { withTargetOptions, type Declare, type TargetOptions } from '../target';

interface CheckOptions extends TargetOptions {
  json?: boolean;
  junit?: string;
  origin?: string;
}

const INDENT = ' '.repeat(13);

const withRevision = (name: string, revision: string | undefined): string =>
  revision ? `${name} (${revision})` : name;

function* reportLines(report: CheckReport, recorded: boolean): Generator<string> {
  const heading = (label: string, name: string, { revision, row }: Pick<CheckResult, 'revision' | 'row'>) =>
    oneLine(`${label.padEnd(INDENT.length)}${withRevision(name, revision)}${recorded && row ? `, row ${row}` : ''}`);
  const results = gravestFirst(report.results);
  for (const result of results.filter(({ outcome }) => outcome === 'passed'))
    yield heading('passed', result.title, result);
  for (const advice of report.advice)
    yield* ['', heading('advice', advice.title, advice), INDENT + oneLine(advice.detail)];
  // The gravest come last, where a terminal leaves them in view.
  for (const result of results.toReversed()) {
    if (result.outcome === 'passed') continue;
    // A rule's id names a fault, so it heads only a fault that was found.
    const found = result.outcome !== 'unchecked';
    const name = found ? result.rule : result.title;
    yield* ['', heading(standingOf(result), name, result), INDENT + oneLine(result.detail)];
    if (found) yield* [`${INDENT}Fix: ${result.fix}`, INDENT + result.specification];
  }
  if (report.revisions.length > 0)
    yield* ['', oneLine(`${summarizeCheck(report)}, in ${report.revisions.join(' and ')}.`)];
}

/** As with the exit code, only a broken MUST fails. A probe has one name whatever its outcome, for CI to follow. */
function testCase(result: CheckResult): TestCase {
  const name = withRevision(result.expectation ?? result.rule, result.revision);
  const standing = standingOf(result);
  if (standing === 'passed') return { name };
  const details =
    standing === 'not checked' ? undefined : `${result.rule}\n${result.why}\n${result.fix}\n${result.specification}`;
  return {
    name,
    problem: { type: standing === 'MUST' ? 'failure' : 'skipped', message: `${standing}: ${result.detail}`, details },
  };
}

function writeJunit(path: string, { results, failure }: CheckReport): void {
  const cases = results.map(testCase);
  if (failure)
    cases.push({
      name: 'connection',
      problem: { type: 'error', message: failure.message, details: failureText(failure) },
    });
  writeReportFile(path, junitReport('wirelens check', cases));
}

async function run(word: string | undefined, options: CheckOptions): Promise<void> {
  const { json, junit, origin, timeout, record } = options;
  if (options.resume !== undefined)
    throw new Error('A check opens sessions of its own, so it cannot resume one. Use --record to keep its traffic.');
  if (junit !== undefined) expectReportFile(junit, options);
  if (origin !== undefined) browserOrigin(origin);
  await withServer(word, { ...options, connects: false }, async (api, stopping) => {
    const checking = api.runCheck(api.serverId, { origin, waitMs: timeout && timeout * 1000 });
    const report = await showing(api, checking, (now) =>
      now ? `Checking ${now.message}: ${now.progress} of ${now.total}` : 'Connecting',
    );
    if (stopping.aborted) return;
    const { revisions, results, advice, failure } = report;
    if (json) await print(JSON.stringify({ revisions, results, advice, failure }, undefined, 2));
    else await printAll(reportLines(report, record !== undefined));
    if (failure) reportProblem(failureText(failure), EXIT_FAILURE);
    if (revisions.length > 0 && breaksMust(report)) process.exitCode = EXIT_PROBLEM;
    if (junit !== undefined) writeJunit(junit, report);
  });
}

export const declare: Declare = (program) => {
  withTargetOptions(program.command('check'))
    .description('Probe a server against the specification, without calling any of its tools')
    .argument('[target]')
    .option('--json', 'print the report as JSON')
    .option('--junit <file>', 'also write the report as JUnit XML')
    .option('--origin <url>', 'say whether a browser client at this origin would work')
    .action(run);
};
