import { port, withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

export const declareOpen: Declare = (program, target) => {
  withTargetOptions(program)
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
