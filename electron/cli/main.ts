import { Command, CommanderError } from 'commander';
import { failureOf, failureText } from '../engine/failure';
import { errorCode } from '../engine/files';
import { VERSION } from '../engine/version';
import { declareCall } from './declare/call';
import { declareContract } from './declare/contract';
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
import { EXIT_FAILURE, reportProblem } from './output';
import { splitArgv } from './target';

const { own, command } = splitArgv(process.argv.slice(2));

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

// Declaring every option of every command would take a sixth of a short command's own time.
const named = Object.entries(COMMANDS).find(([name]) => name === own[0])?.[1];
for (const declare of named ? [named] : [...Object.values(COMMANDS), declareOpen])
  declare(program, (word, options) => ({ word, command, options }));

// A reader such as `head` may stop early.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') throw error;
});

program.parseAsync(own, { from: 'user' }).catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT_FAILURE;
  else if (errorCode(error) !== 'EPIPE') reportProblem(failureText(failureOf(error)), EXIT_FAILURE);
});
