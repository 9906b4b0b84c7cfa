import { Option } from 'commander';
import { DEMO_FAULTS } from '#shared/servers/faults';
import type { DemoOptions } from '../demo';
import { port } from '../target';
import type { Declare } from './declare';

export const declareDemo: Declare = (program) => {
  program
    .command('demo')
    .description('Serve the built-in task tracker on stdio')
    .option('--http <port>', 'serve it over HTTP instead; 0 picks a free port', port)
    .option('--stateful', 'with --http, keep separate tasks for each session, in the 2025 revisions only')
    .addOption(new Option('--fault <name>', 'give it one classic fault').choices(DEMO_FAULTS))
    .action(async (options: DemoOptions) => (await import('../demo')).run(options));
};
