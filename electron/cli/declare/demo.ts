import { port } from '../target';
import type { Declare } from './declare';

export const declareDemo: Declare = (program) => {
  program
    .command('demo')
    .description('Serve the built-in task tracker on stdio')
    .option('--http <port>', 'serve it over HTTP instead; 0 picks a free port', port)
    .option('--stateful', 'with --http, keep separate tasks for each session, in the 2025 revisions only')
    .action(async (options: { http?: number; stateful?: boolean }) => (await import('../demo')).run(options));
};
