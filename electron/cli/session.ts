// The life of a command: opening its session, stopping on a signal, and what is said at the end.
import { formatCount, plural } from '#shared/format';
import { prettyJson } from '#shared/json/layout';
import { LEVEL_NAMES } from '#shared/rules/rule';
import {
  openFile,
  openServer,
  type CommandOptions,
  type ExactAnswer,
  type FileCommand,
  type ServerCommand,
} from '../engine/service/command-line';
import { failureOf, failureText } from '../engine/system/failure';
import { settlesWithin } from '../engine/system/waiting';
import { exitFor, onStopSignal } from '../launch/signals';
import { EXIT_FAILURE, EXIT_PROBLEM, oneLine, print, reportProblem, warn } from './output';
import { showing } from './progress';
import { printReport } from './secret-report';
import { serverFrom } from './server-from';
import type { TargetOptions } from './target';
import { terminalFor } from './terminal';

/** How long interrupted work may take to print what it has. */
const LAST_WORDS_MS = 1000;

/** Does `work` on a server, and leaves nothing running, also on an error or a signal. */
export async function withServer(
  word: string | undefined,
  { connects = true, ...options }: TargetOptions & CommandOptions,
  work: (api: ServerCommand, stopping: AbortSignal) => Promise<void>,
): Promise<void> {
  const handOver = onStopSignal(exitFor);
  const needs = { connects, showsFindings: connects, saved: options.server !== undefined };
  const api = await openServer(serverFrom(word, options), terminalFor(options), { ...options, ...needs });
  function finishRecording() {
    const { report, problems = [] } = api.finishRecording() ?? {};
    for (const problem of problems) reportProblem(problem, EXIT_FAILURE);
    if (report) printReport(report, options);
  }
  // A signal ends a command without closing, and the file must not keep a secret that came to light meanwhile.
  process.prependOnceListener('exit', (code) => {
    finishRecording();
    if (code === EXIT_FAILURE) api.removeUnreached();
  });
  const stop = new AbortController();
  const working = work(api, stop.signal);
  onStopSignal((signal) => {
    stop.abort();
    void Promise.all([api.stop(), settlesWithin(working, LAST_WORDS_MS)]).finally(() => exitFor(signal));
  });
  handOver();
  try {
    await working;
  } catch (error) {
    if (failureOf(error).cause !== 'refused') throw error;
    reportProblem(failureText(failureOf(error)), EXIT_PROBLEM);
  } finally {
    const { stderr, findings } = await api.end();
    if (stderr && process.exitCode) warn(`The server's stderr since the request:\n${stderr}`);
    for (const { rule, level, count, first } of findings)
      warn(
        `${rule} (${LEVEL_NAMES[level]}${count > 1 ? `, ${formatCount(count)} times` : ''}): ${oneLine(first.message)}`,
      );
    finishRecording();
  }
}

/** Opens a recording for reading, with `filter` on its rows. */
export async function readFile(file: string, options: CommandOptions & { filter?: string }): Promise<FileCommand> {
  const api = await openFile(file, options);
  api.setFilter(options.filter ?? '');
  const damaged = await showing(api, api.load());
  if (damaged > 0) warn(`${file} has ${plural(damaged, 'damaged or unfinished line')}. All the others were read.`);
  return api;
}

/** Sets the exit code for an answer, and says what is wrong with it. */
export function judgeAnswer({ status, failure }: Omit<ExactAnswer, 'json'>): void {
  if (failure) warn(failureText(failure));
  if (status !== 'ok') process.exitCode = status === 'wrong' ? EXIT_PROBLEM : EXIT_FAILURE;
}

export async function printAnswer(answer: ExactAnswer): Promise<void> {
  const { json } = answer;
  if (json !== undefined) await print(prettyJson(json));
  judgeAnswer(answer);
}
