import { serveMock } from '../../engine/service/command-line';
import { print, warn } from '../output';
import { ProgressLine } from '../progress';
import { port, type Declare } from '../target';

async function run(file: string, { http }: { http?: number }): Promise<void> {
  const line = new ProgressLine();
  const url = await serveMock(file, http, { warn, showShare: line.showShare.bind(line) }).finally(() => line.erase());
  if (url) await print(url);
}

export const declare: Declare = (program) => {
  program
    .command('mock')
    .description("Serve a fixture's recorded answers as an MCP server on stdio")
    .argument('<fixture>')
    .option('--http <port>', 'serve them over HTTP instead; 0 picks a free port', port)
    .action(run);
};
