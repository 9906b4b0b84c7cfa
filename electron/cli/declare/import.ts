import type { Declare } from './declare';

export const declareImport: Declare = (program) => {
  program
    .command('import')
    .description("Add the servers in a host's configuration file")
    .argument('<file>')
    .option('--dry-run', 'show what would be added, and add nothing')
    .option('--json', 'print the servers and the skipped entries as JSON')
    .action(async (file: string, options: { dryRun?: boolean; json?: boolean }) =>
      (await import('../import')).run(file, options),
    );
};
