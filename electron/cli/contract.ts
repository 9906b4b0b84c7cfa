import { existsSync } from 'node:fs';
import { comparing, summarize } from '#shared/contract/compare';
import { contractOf, contractText, parseContract } from '#shared/contract/file';
import { errorMessage, plural } from '#shared/format';
import { itemsAt, textAt } from '#shared/json/spans';
import { writeProjectFile } from '../engine/system/project-file';
import { readTextFile } from '../engine/system/text-file';
import { startServer } from './head-start';
import { listShowing, reportFailure, withConnection } from './one-shot';
import { EXIT_FAILURE, EXIT_PROBLEM, oneLine, print, printAll, reportProblem, warn } from './output';
import { finishShowing } from './progress';
import { expectApartFromRecording, holdsData } from './report-file';
import type { TargetArguments } from './target';

export interface ContractOptions {
  update?: boolean;
  failOn: 'any' | 'breaking';
}

/** A list of named things, such as saved servers, parses as a contract too. Tools have an input schema. */
function expectContract(file: string): void {
  try {
    const text = holdsData(file) ? readTextFile(file).trim() : '';
    const tools = text ? [...parseContract(text, file).values()] : [];
    if (tools.length > 0 && !tools.some((tool) => textAt(tool, 'inputSchema')))
      throw new Error('Nothing in it has an "inputSchema".');
  } catch (error) {
    throw new Error(
      `--update replaces only a contract, so ${file} was left alone. Name another file, or delete this one first.\n${errorMessage(error)}`,
      { cause: error },
    );
  }
}

export async function run(file: string, target: TargetArguments, { update, failOn }: ContractOptions): Promise<void> {
  if (!update && !existsSync(file)) throw new Error(`${file} does not exist. Add --update to write it.`);
  expectApartFromRecording(file, target.options);
  if (update) expectContract(file);
  const saved = update ? undefined : parseContract(readTextFile(file), file);
  await withConnection(await startServer(target), async (connection, recording) => {
    const { pages, problem } = await listShowing(connection, recording, 'tools');
    if (problem) {
      const failure = { hint: `The list of tools is incomplete, so ${file} was left alone.`, ...problem.failure };
      return reportFailure(connection, failure, problem.reply.type === 'unanswered' ? EXIT_FAILURE : EXIT_PROBLEM);
    }
    const definitions = pages.flatMap(({ text }) => itemsAt(connection.recorder.vault.maskJson(text), 'result', 'tools'));
    let live;
    try {
      live = contractOf(definitions, 'the server');
    } catch (error) {
      return reportProblem(errorMessage(error));
    }
    if (!saved) {
      writeProjectFile(file, contractText(live));
      return warn(`Wrote ${plural(live.size, 'tool')} to ${file}.`);
    }
    const changes = await finishShowing('Comparing', comparing(saved, live));
    if (changes.length === 0) return print(`No changes in ${plural(live.size, 'tool')}.`);
    if (changes.some(({ severity }) => failOn === 'any' || severity === 'breaking')) process.exitCode = EXIT_PROBLEM;
    await printAll(
      changes.map(({ severity, tool, sentence }) => oneLine(`${severity.padEnd(10)}  ${tool}: ${sentence}`)),
    );
    warn(`${summarize(changes)} To accept them, run this again with --update.`);
  });
}
