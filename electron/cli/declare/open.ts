import { port, withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

export const declareOpen: Declare = (program, target) => {
  const own = program.options.length;
  withTargetOptions(program);
  // They would bury the list of commands.
  for (const option of program.options.slice(own)) option.hideHelp();
  program
    .addHelpText(
      'after',
      '\nA target is a URL, demo, --server NAME, --module FILE or -- COMMAND ARGS…\n"wirelens help call" lists the options that go with one.',
    )
    .argument('[target]', 'a server to connect to, or a .wirelens file to open')
    .option('--browser', 'serve the app to a browser, and print its URL')
    .option('--port <port>', 'the port for --browser', port)
    .option('--no-open', 'do not open the browser')
    .helpCommand(true)
    .allowExcessArguments()
    .action(
      async (
        word: string | undefined,
        options: TargetOptions & { browser?: boolean; port?: number; open: boolean },
      ) => {
        if (program.args.length > 1) {
          throw new Error(
            `"${word}" is not a command. "wirelens --help" lists them. To open the app on a program, put it after "--".`,
          );
        }
        await (await import('../open')).run(target(word, options), options);
      },
    );
};
