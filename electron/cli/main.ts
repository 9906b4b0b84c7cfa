import { Command, CommanderError } from 'commander';
import { failureOf, failureText } from '../engine/system/failure';
import { VERSION } from '../engine/system/version';
import { declareCall } from './declare/call';
import { declareContract } from './declare/contract';
import type { Declare } from './declare/declare';
import { declareDemo } from './declare/demo';
import { declareExport } from './declare/export';
import { declareImport } from './declare/import';
import { declareList } from './declare/list';
import { declareLog } from './declare/log';
import { declareMock } from './declare/mock';
import { declareOpen } from './declare/open';
import { declareReplay } from './declare/replay';
import { declareSend } from './declare/send';
import { declareSignOut } from './declare/sign-out';
import { declareTap } from './declare/tap';
import { declareCheck } from './declare/check';
import { restoreDashes } from './lost-dashes';
import { EXIT_FAILURE, OutputClosed, reportProblem, warn, watchOutput } from './output';
import { splitArgv } from './target';

const argv = process.argv.slice(2);
let { own, command } = splitArgv(argv);

const program = new Command('wirelens')
  .description('An inspector for Model Context Protocol servers. With no command, it opens the app.')
  .version(VERSION)
  .enablePositionalOptions()
  .exitOverride();

const COMMANDS = {
  list: declareList,
  call: declareCall,
  send: declareSend,
  log: declareLog,
  export: declareExport,
  replay: declareReplay,
  mock: declareMock,
  contract: declareContract,
  check: declareCheck,
  tap: declareTap,
  'sign-out': declareSignOut,
  import: declareImport,
  demo: declareDemo,
};

/** Declaring every option of every command would take a sixth of a short command's own time. */
function neededCommands(): Declare[] {
  const all = Object.entries(COMMANDS);
  const first = all.find(([name]) => name === own[0]);
  if (first) return [first[1]];
  const wantsHelp = own.some((word) => ['help', '--help', '-h'].includes(word));
  return [...all.flatMap(([name, declare]) => (wantsHelp || own.includes(name) ? [declare] : [])), declareOpen];
}

for (const declare of neededCommands()) declare(program, (word, options) => ({ word, command, options }));

// PowerShell sets this variable wherever it runs.
const mayLoseDashes = Boolean(process.env.PSModulePath);
if (mayLoseDashes) ({ own, command } = splitArgv(restoreDashes(program, argv)));

watchOutput();

program.parseAsync(own, { from: 'user' }).catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT_FAILURE;
  else if (!(error instanceof OutputClosed)) reportProblem(failureText(failureOf(error)), EXIT_FAILURE);
  if (mayLoseDashes && !command && error instanceof CommanderError && error.code === 'commander.excessArguments')
    warn("PowerShell drops a bare --. If you typed one, put it in quotes: '--'");
});
