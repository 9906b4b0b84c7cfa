import { tap, type Report } from '../../engine/service/command-line';
import { exitFor, onStopSignal } from '../../launch/signals';
import { print } from '../output';
import { printReport } from '../secret-report';
import { serverFrom } from '../server-from';
import {
  collect,
  port,
  secretOption,
  withMaskOptions,
  withNetworkOptions,
  type Declare,
  type TargetOptions,
} from '../target';
import { terminalFor } from '../terminal';

function exitAs(code: number | null, signal: NodeJS.Signals | null): never {
  if (signal) {
    // Removing the last listener restores the default action, also of a signal that Node ignores.
    if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal);
    process.kill(process.pid, signal);
    exitFor(signal);
  }
  process.exit(code);
}

async function run(word: string | undefined, options: TargetOptions): Promise<void> {
  const saved = options.server !== undefined;
  const running = await tap(serverFrom(word, options), terminalFor(options), { ...options, saved });
  const list = (report?: Report) => report && printReport(report, options);
  if (running.kind === 'ended') {
    list(running.report);
    exitAs(running.code, running.signal);
  }
  const stop = async () => {
    list(await running.close());
    process.exit(0);
  };
  onStopSignal(() => void stop());
  await print(running.url);
}

export const declare: Declare = (program) => {
  const command = program
    .command('tap')
    .description('Stand between a real host and its server, and record what passes')
    .usage('[options] -- COMMAND ARGS…\n       wirelens tap [options] --listen PORT URL')
    .argument('[url]')
    .option('--listen <port>', 'the loopback port that stands in for the URL; 0 picks a free one', port)
    .option('--server <name>', 'a saved server, in place of a command or URL')
    .option('--name <name>', 'what the app calls the server')
    .option('--header <line>', "'Name: value', set on every HTTP request (repeatable)", collect)
    .option('--env <assignment>', 'NAME=value for the server, beside all that the tap inherits (repeatable)', collect)
    .option('--cwd <folder>', "the server's working folder")
    .addOption(secretOption())
    .option('--record <file>', 'write to a new .wirelens file, in place of a session in the data folder');
  withNetworkOptions(withMaskOptions(command)).action(run);
};
