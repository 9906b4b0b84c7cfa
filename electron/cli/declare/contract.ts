import { Option } from 'commander';
import type { ContractOptions } from '../contract';
import { withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

export const declareContract: Declare = (program, target) => {
  withTargetOptions(program.command('contract'))
    .description("Compare a server's tools with a snapshot, or write the snapshot")
    .argument('<file>')
    .argument('[target]')
    .option('--update', 'write the tools to the file')
    .addOption(new Option('--fail-on <changes>', 'which changes exit 1').choices(['any', 'breaking']).default('any'))
    .action(async (file: string, word: string | undefined, options: TargetOptions & ContractOptions) =>
      (await import('../contract')).run(file, target(word, options), options),
    );
};
