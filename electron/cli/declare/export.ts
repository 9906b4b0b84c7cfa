import { Option } from 'commander';
import { EXPORT_FORMATS } from '#shared/api/exports';
import type { ExportOptions } from '../export';
import { withMaskOptions } from '../target';
import type { Declare } from './declare';

export const declareExport: Declare = (program) => {
  const command = program
    .command('export')
    .description('Print a recording as a fixture, a HAR file, a curl script, a test or a sequence diagram')
    .argument('<file>')
    .addOption(
      new Option('--format <format>', 'what to print').choices(Object.keys(EXPORT_FORMATS)).makeOptionMandatory(),
    )
    .option('-o, --output <file>', 'write to this file, not to standard output')
    .option('--filter <query>', 'only the rows that match, such as "method:tools/call"');
  withMaskOptions(command).action(async (file: string, options: ExportOptions) =>
    (await import('../export')).run(file, options),
  );
};
