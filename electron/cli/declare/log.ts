import type { Declare } from './declare';

export const declareLog: Declare = (program) => {
  program
    .command('log')
    .description('Print a recording')
    .argument('<file>')
    .option('--filter <query>', 'only the rows that match, such as "method:tools/call is:error"')
    .option('--json', 'one object a row, with its payloads')
    .action(async (file: string, options: { filter?: string; json?: boolean }) =>
      (await import('../log')).run(file, options),
    );
};
