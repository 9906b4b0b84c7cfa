import { Argument } from 'commander';
import { LIST_KINDS, type ListKind } from '#shared/wire/lists';
import { withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

export const declareList: Declare = (program, target) => {
  withTargetOptions(program.command('list'))
    .description('List every page of what a server offers')
    .addArgument(new Argument('<what>').choices(LIST_KINDS))
    .argument('[target]')
    .option('--json', 'print one array of the definitions')
    .action(async (kind: ListKind, word: string | undefined, options: TargetOptions & { json?: boolean }) => {
      const server = await (await import('../head-start')).startServer(target(word, options));
      await (await import('../list')).run(kind, server, options.json ?? false);
    });
};
