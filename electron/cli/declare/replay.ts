import type { ReplayOptions } from '../replay';
import { withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

export const declareReplay: Declare = (program, target) => {
  withTargetOptions(program.command('replay'))
    .description("Send a fixture's requests, and compare the answers")
    .argument('<fixture>')
    .argument('[target]')
    .option('--update', 'rewrite the answers that differ, and keep the rules')
    .option('--junit <file>', 'write a JUnit XML report')
    .action(async (file: string, word: string | undefined, options: TargetOptions & ReplayOptions) =>
      (await import('../replay')).run(file, target(word, options), options),
    );
};
