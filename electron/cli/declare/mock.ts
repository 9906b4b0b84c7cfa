import { port } from '../target';
import type { Declare } from './declare';

export const declareMock: Declare = (program) => {
  program
    .command('mock')
    .description("Serve a fixture's recorded answers as an MCP server on stdio")
    .argument('<fixture>')
    .option('--http <port>', 'serve them over HTTP instead; 0 picks a free port', port)
    .action(async (file: string, { http }: { http?: number }) => (await import('../mock')).run(file, http));
};
