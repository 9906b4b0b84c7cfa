import { port, withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

export const declareOpen: Declare = (program, target) => {
  withTargetOptions(program)
    .argument('[target]', 'a server to connect to, or a .wirelens file to open')
    .option('--browser', 'serve the app to a browser, and print its URL')
    .option('--port <port>', 'the port for --browser', port)
    .option('--no-open', 'do not open the browser')
    .helpCommand(true)
    .action(
      async (
        word: string | undefined,
        options: TargetOptions & { browser?: boolean; port?: number; open: boolean },
      ) => {
        await (await import('../open')).run(target(word, options), options);
      },
    );
};
