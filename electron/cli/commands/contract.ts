import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { summarize } from '#shared/contract/compare';
import { parseContract } from '#shared/contract/file';
import { errorMessage, plural } from '#shared/format';
import { textAt } from '#shared/json/spans';
import { readTextFile } from '../../engine/system/text-file';
import { EXIT_PROBLEM, oneLine, print, printAll, warn } from '../output';
import { showing, waiting } from '../progress';
import { expectApartFromRecording, holdsData } from '../report-file';
import { judgeAnswer, withServer } from '../session';
import { withTargetOptions, type Declare, type TargetOptions } from '../target';

interface ContractOptions extends TargetOptions {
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

async function run(file: string, word: string | undefined, options: ContractOptions): Promise<void> {
  const { update, failOn } = options;
  if (!update && !existsSync(file)) throw new Error(`${file} does not exist. Add --update to write it.`);
  expectApartFromRecording(file, options);
  if (update) expectContract(file);
  else parseContract(readTextFile(file), file);
  await withServer(word, { ...options, remembers: true }, async (api) => {
    await api.connect();
    const counting = waiting('Listing', ({ progress }) => `${plural(progress, 'tool')} so far`);
    const { status, failure } = await showing(api, api.list(api.serverId, 'tools'), counting);
    const hint = failure?.hint ?? `The list of tools is incomplete, so ${file} was left alone.`;
    if (failure) return judgeAnswer({ status, failure: { ...failure, hint } });
    if (update) return warn(`Wrote ${plural(await api.saveContract(api.serverId, file), 'tool')} to ${file}.`);
    const comparing = api.compareContract(api.serverId, { kind: 'file', path: file, name: file });
    const { toolCount = 0, changes = [] } = (await showing(api, comparing)) ?? {};
    if (changes.length === 0) return print(`No changes in ${plural(toolCount, 'tool')}.`);
    if (changes.some(({ severity }) => failOn === 'any' || severity === 'breaking')) process.exitCode = EXIT_PROBLEM;
    await printAll(
      changes.map(({ severity, tool, sentence }) => oneLine(`${severity.padEnd(10)}  ${tool}: ${sentence}`)),
    );
    warn(`${summarize(changes)} To accept them, run this again with --update.`);
  });
}

export const declare: Declare = (program) => {
  withTargetOptions(program.command('contract'))
    .description("Compare a server's tools with a snapshot, or write the snapshot")
    .argument('<file>')
    .argument('[target]')
    .option('--update', 'write the tools to the file')
    .addOption(new Option('--fail-on <changes>', 'which changes exit 1').choices(['any', 'breaking']).default('any'))
    .action(run);
};
