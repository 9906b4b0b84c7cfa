// Declares the commands. Each is loaded only when it runs.
import { Argument, Command, CommanderError } from 'commander';
import { LIST_KINDS, type ListKind } from '#shared/wire/lists';
import { failureOf, failureText } from '../engine/failure';
import { errorCode } from '../engine/files';
import { VERSION } from '../engine/version';
import { EXIT_FAILURE, reportProblem } from './output';
import { namesTarget, port, splitArgv, withTargetOptions, type TargetOptions } from './target';

const { own, command } = splitArgv(process.argv.slice(2));
const target = (word: string | undefined, options: TargetOptions) => ({ word, command, options });

const program = new Command('wirelens')
  .description('An inspector for Model Context Protocol servers. With no command, it opens the app.')
  .version(VERSION)
  .enablePositionalOptions()
  .exitOverride();

withTargetOptions(program.command('list'))
  .description('List every page of what a server offers')
  .addArgument(new Argument('<what>').choices(LIST_KINDS))
  .argument('[target]')
  .option('--json', 'print one array of the definitions')
  .action(async (kind: ListKind, word: string | undefined, options: TargetOptions & { json?: boolean }) =>
    (await import('./list')).run(kind, target(word, options), options.json ?? false),
  );

withTargetOptions(program.command('call'))
  .description('Call a tool, and print its result as JSON')
  .argument('<tool>')
  .argument('[json]', 'the arguments, or - to read them from standard input')
  .argument('[target]')
  .action(async (tool: string, second: string | undefined, third: string | undefined, options: TargetOptions) => {
    const hasJson = third !== undefined || namesTarget({ command, options }) || /^\s*\{/.test(second ?? '');
    await (await import('./call')).run(tool, hasJson ? second : undefined, target(hasJson ? third : second, options));
  });

withTargetOptions(program.command('send'))
  .description('Send one JSON-RPC message, and print the response')
  .argument('<json>', 'the message, or - to read it from standard input')
  .argument('[target]')
  .action(async (json: string, word: string | undefined, options: TargetOptions) =>
    (await import('./send')).run(json, target(word, options)),
  );

program
  .command('log')
  .description('Print a recording')
  .argument('<file>')
  .option('--filter <query>', 'only the rows that match, such as "method:tools/call is:error"')
  .option('--json', 'one object a row, with its payloads')
  .action(async (file: string, options: { filter?: string; json?: boolean }) =>
    (await import('./log')).run(file, options),
  );

program
  .command('import')
  .description("Add the servers in a host's configuration file")
  .argument('<file>')
  .option('--dry-run', 'show what would be added, and add nothing')
  .option('--json', 'print the servers and the skipped entries as JSON')
  .action(async (file: string, options: { dryRun?: boolean; json?: boolean }) => (await import('./import')).run(file, options));

program
  .command('demo')
  .description('Serve the built-in task tracker on stdio')
  .option('--http <port>', 'serve it over HTTP instead; 0 picks a free port', port)
  .option('--stateful', 'with --http, keep separate tasks for each session, in the 2025 revisions only')
  .action(async (options: { http?: number; stateful?: boolean }) => (await import('./demo')).run(options));

withTargetOptions(program)
  .argument('[target]', 'a server to connect to, or a .wirelens file to open')
  .option('--browser', 'serve the app to a browser, and print its URL')
  .option('--port <port>', 'the port for --browser', port)
  .option('--no-open', 'do not open the browser')
  .helpCommand(true)
  .action(
    async (word: string | undefined, options: TargetOptions & { browser?: boolean; port?: number; open: boolean }) => {
      await (await import('./open')).run(target(word, options), options);
    },
  );

// A reader such as `head` may stop early.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') throw error;
});

try {
  await program.parseAsync(own, { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT_FAILURE;
  else if (errorCode(error) !== 'EPIPE') reportProblem(failureText(failureOf(error)), EXIT_FAILURE);
}
