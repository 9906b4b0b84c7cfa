import type { CheckOptions } from '../check';
import { withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

export const declareCheck: Declare = (program, target) => {
  withTargetOptions(program.command('check'))
    .description('Probe a server against the specification, without calling any of its tools')
    .argument('[target]')
    .option('--json', 'print the report as JSON')
    .option('--junit <file>', 'also write the report as JUnit XML')
    .option('--origin <url>', 'say whether a browser client at this origin would work')
    .action(async (word: string | undefined, options: TargetOptions & CheckOptions) =>
      (await import('../check')).run(target(word, options), options),
    );
};
