import { Command, CommanderError } from 'commander';
import { failureOf, failureText } from '../engine/system/failure';
import { VERSION } from '../engine/system/version';
import { restoreDashes } from './lost-dashes';
import { EXIT_FAILURE, OutputClosed, reportProblem, warn, watchOutput } from './output';
import { splitArgv, type Declare } from './target';

const argv = process.argv.slice(2);
let { own, command } = splitArgv(argv);

const program = new Command('wirelens')
  .description('An inspector for Model Context Protocol servers. With no command, it opens the app.')
  .version(VERSION)
  .enablePositionalOptions()
  .hook('preAction', (_program, chosen) => void chosen.setOptionValue('command', command))
  .exitOverride();

/** A command is loaded only if the line may need it, since most of a short command's time goes to loading. */
const COMMANDS: Record<string, () => Promise<{ declare: Declare }>> = {
  list: () => import('./commands/list'),
  call: () => import('./commands/call'),
  send: () => import('./commands/send'),
  log: () => import('./commands/log'),
  export: () => import('./commands/export'),
  replay: () => import('./commands/replay'),
  mock: () => import('./commands/mock'),
  contract: () => import('./commands/contract'),
  check: () => import('./commands/check'),
  tap: () => import('./commands/tap'),
  'sign-out': () => import('./commands/sign-out'),
  import: () => import('./commands/import'),
  demo: () => import('./commands/demo'),
};

function neededCommands() {
  const all = Object.entries(COMMANDS);
  const first = all.find(([name]) => name === own[0]);
  if (first) return [first[1]()];
  const wantsHelp = own.some((word) => ['help', '--help', '-h'].includes(word));
  const named = all.filter(([name]) => wantsHelp || own.includes(name));
  return [...named.map(([, load]) => load()), import('./commands/open')];
}

// PowerShell sets this variable wherever it runs.
const mayLoseDashes = Boolean(process.env.PSModulePath);

async function run(): Promise<void> {
  for (const { declare } of await Promise.all(neededCommands())) declare(program);
  if (mayLoseDashes) ({ own, command } = splitArgv(restoreDashes(program, argv)));
  await program.parseAsync(own, { from: 'user' });
}

watchOutput();

run().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT_FAILURE;
  else if (!(error instanceof OutputClosed)) reportProblem(failureText(failureOf(error)), EXIT_FAILURE);
  if (mayLoseDashes && !command && error instanceof CommanderError && error.code === 'commander.excessArguments')
    warn("PowerShell drops a bare --. If you typed one, put it in quotes: '--'");
});
