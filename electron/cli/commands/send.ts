import { readJsonArgument } from '../json-argument';
import { printAnswer, withServer } from '../session';
import { withTargetOptions, type Declare, type TargetOptions } from '../target';

export const declare: Declare = (program) => {
  withTargetOptions(program.command('send'))
    .description('Send one JSON-RPC message, and print the response')
    .argument('<json>', 'the message, or - to read it from standard input')
    .argument('[target]')
    .action(async (json: string, word: string | undefined, options: TargetOptions) => {
      const message = await readJsonArgument(json);
      await withServer(word, options, async (api) => printAnswer(await api.send(message)));
    });
};
