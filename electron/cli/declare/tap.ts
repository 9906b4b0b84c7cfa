import type { TapOptions } from '../tap';
import { collect, port, secretOption, withMaskOptions, withNetworkOptions } from '../target';
import type { Declare } from './declare';

export const declareTap: Declare = (program, target) => {
  const tap = program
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
  withNetworkOptions(withMaskOptions(tap)).action(async (word: string | undefined, options: TapOptions) =>
    (await import('../tap')).run(target(word, options), options),
  );
};
