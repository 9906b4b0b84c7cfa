import { readJsonArgument } from '../json-argument';
import { withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

export const declareSend: Declare = (program, target) => {
  withTargetOptions(program.command('send'))
    .description('Send one JSON-RPC message, and print the response')
    .argument('<json>', 'the message, or - to read it from standard input')
    .argument('[target]')
    .action(async (json: string, word: string | undefined, options: TargetOptions) => {
      const message = await readJsonArgument(json);
      const server = await (await import('../head-start')).startServer(target(word, options));
      await (await import('../send')).run(message, server);
    });
};
