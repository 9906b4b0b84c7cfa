import type { CheckReport, CheckResult } from '#shared/api/check';
import { junitReport, type TestCase } from '#shared/junit';
import { breaksMust, browserOrigin, gravestFirst, standingOf, summarizeCheck } from '#shared/rules/check-report';
import { Check } from '../engine/features/check/check';
import { failureText } from '../engine/system/failure';
import { exitFor, onStopSignal } from '../launch/signals';
import { ERASE_LINE, EXIT_FAILURE, EXIT_PROBLEM, oneLine, print, printAll, reportProblem } from './output';
import { readyServer } from './ready-server';
import { expectReportFile, writeReportFile } from './report-file';
import { openTaping } from './taping';
import type { TargetArguments } from './target';

export interface CheckOptions {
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
    yield* [
      '',
      heading(standingOf(result), found ? result.rule : result.title, result),
      INDENT + oneLine(result.detail),
    ];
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

export async function run(args: TargetArguments, { json, junit, origin }: CheckOptions): Promise<void> {
  if (args.options.resume !== undefined)
    throw new Error('A check opens sessions of its own, so it cannot resume one. Use --record to keep its traffic.');
  if (junit !== undefined) expectReportFile(junit, args.options);
  const pageOrigin = origin === undefined ? undefined : browserOrigin(origin);
  const server = await readyServer(args);
  const { config } = server;
  const { recording, newRecorder, close } = await openTaping(server);
  const stop = new AbortController();
  const target = {
    config,
    newRecorder,
    signal: stop.signal,
    waitMs: args.options.timeout === undefined ? undefined : config.options.timeoutMs,
  };
  const check = new Check(target, recording, pageOrigin);
  const showProgress = (text: string) => process.stderr.isTTY && process.stderr.write(ERASE_LINE + oneLine(text));
  check.onProgress = () => {
    const { progress } = check.report;
    if (progress) showProgress(`Checking ${progress.revision}: ${progress.done} of ${progress.total}`);
  };
  const finished = check.run().finally(close);
  onStopSignal((signal) => {
    stop.abort();
    void finished.finally(() => exitFor(signal));
  });
  const report = await finished;
  showProgress('');
  if (stop.signal.aborted) return;
  const { revisions, results, advice, failure } = report;
  if (json) await print(JSON.stringify({ revisions, results, advice, failure }, undefined, 2));
  else await printAll(reportLines(report, recording.file !== undefined));
  if (failure) reportProblem(failureText(failure), EXIT_FAILURE);
  if (revisions.length > 0 && breaksMust(report)) process.exitCode = EXIT_PROBLEM;
  if (junit !== undefined) writeJunit(junit, report);
}
