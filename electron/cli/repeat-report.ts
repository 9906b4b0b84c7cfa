import type { RepeatReport } from '#shared/api/stats';
import { formatCount } from '#shared/format';
import { describeRun, describeStop, formatRate } from '#shared/repeat';
import { formatEdge, formatLatency, LATENCY_FIGURES, type Latency } from '#shared/stats/latency';
import { EXIT_FAILURE, EXIT_PROBLEM, oneLine, print, printAll, reportProblem } from './output';

const BAR_CHARS = 40;

function* latencyLines(latency: Latency): Generator<string> {
  yield `Latency     ${LATENCY_FIGURES.map((figure) => `${figure} ${formatLatency(latency[figure])}`).join('   ')}`;
  yield '';
  const tallest = Math.max(...latency.histogram.map(({ count }) => count));
  for (const { to, count } of latency.histogram) {
    const bar = '█'.repeat(Math.ceil((BAR_CHARS * count) / tallest));
    yield `${`< ${formatEdge(to)}`.padStart(10)}  ${formatCount(count).padStart(formatCount(tallest).length)} ${bar}`.trimEnd();
  }
}

function* reportLines(report: RepeatReport): Generator<string> {
  yield describeRun(report);
  yield `Succeeded   ${formatCount(report.succeeded)}`;
  yield `Failed      ${formatCount(report.failed)}`;
  for (const { kind, count, message } of report.errors)
    yield `  ${formatCount(count)} × ${kind}${message && `: ${oneLine(message)}`}`;
  yield `Throughput  ${formatRate(report.throughput)} answers/s`;
  if (report.latency) yield* latencyLines(report.latency);
}

export async function printRepeat(report: RepeatReport, json = false): Promise<void> {
  await (json ? print(JSON.stringify(report, null, 2)) : printAll(reportLines(report)));
  const stop = describeStop(report);
  if (stop) reportProblem(stop, EXIT_PROBLEM);
  if (report.throughput === 0) reportProblem('No call was answered.', EXIT_FAILURE);
  else if (report.failed > 0) process.exitCode = EXIT_PROBLEM;
}
