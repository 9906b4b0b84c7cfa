import { withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

export const declareSignOut: Declare = (program, target) => {
  withTargetOptions(program.command('sign-out'))
    .description("Revoke and forget a server's tokens")
    .argument('[target]')
    .action(async (word: string | undefined, options: TargetOptions) =>
      (await import('../sign-out')).run(target(word, options)),
    );
};
