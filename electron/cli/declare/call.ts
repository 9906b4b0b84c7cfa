import { InvalidArgumentError } from 'commander';
import type { RepeatPlan } from '#shared/api/stats';
import { planProblem } from '#shared/stats/plan';
import { readJsonArgument } from '../json-argument';
import { namesTarget, withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

interface CallOptions extends TargetOptions {
  repeat?: number;
  concurrency?: number;
  json?: boolean;
}

const planned = (part: keyof RepeatPlan) => (text: string) => {
  const problem = planProblem(part, Number(text));
  if (problem) throw new InvalidArgumentError(problem);
  return Number(text);
};

export const declareCall: Declare = (program, target) => {
  const command = program
    .command('call')
    .option('--repeat <count>', 'call this many times, and report latency and errors', planned('count'))
    .option(
      '--concurrency <count>',
      'with --repeat, how many calls are in flight at once (default: 1)',
      planned('concurrency'),
    )
    .option('--json', 'with --repeat, print the report as JSON');
  withTargetOptions(command)
    .description('Call a tool, and print its result as JSON')
    .argument('<tool>')
    .argument('[json]', 'the arguments, or - to read them from standard input')
    .argument('[target]')
    .action(async (tool: string, second: string | undefined, third: string | undefined, options: CallOptions) => {
      const { repeat: count, concurrency, json } = options;
      if (count === undefined && concurrency !== undefined) throw new Error('--concurrency needs --repeat.');
      const repeat = count === undefined ? undefined : { count, concurrency: concurrency ?? 1, json };
      if (/^\s*\{/.test(third ?? ''))
        throw new Error('The arguments come before the server: wirelens call TOOL JSON TARGET');
      const hasJson = third !== undefined || namesTarget(target(undefined, options)) || /^\s*\{/.test(second ?? '');
      const args = await readJsonArgument((hasJson ? second : undefined) ?? '{}');
      const server = await (await import('../head-start')).startServer(target(hasJson ? third : second, options));
      await (await import('../call')).run(tool, args, server, repeat);
    });
};
