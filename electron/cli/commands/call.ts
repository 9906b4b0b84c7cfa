import { InvalidArgumentError } from 'commander';
import { formatProgress } from '#shared/api/operations';
import type { RepeatPlan } from '#shared/api/stats';
import { formatCount } from '#shared/format';
import { planProblem } from '#shared/repeat';
import { readJsonArgument } from '../json-argument';
import { warn } from '../output';
import { showing, waiting } from '../progress';
import { printAnswer, withServer } from '../session';
import { namesTarget, withTargetOptions, type Declare, type TargetOptions } from '../target';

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

const run = (tool: string, args: string, word: string | undefined, options: CallOptions): Promise<void> =>
  withServer(word, options, async (api) => {
    const { repeat: count, concurrency = 1, json } = options;
    await api.connect();
    const request = await api.toolRequest(api.serverId, tool, args, warn);
    if (count === undefined)
      return printAnswer(await showing(api, api.callExactly(request), waiting('Waiting', formatProgress)));
    const { report } = await showing(api, api.repeat(request, { count, concurrency }), (now) =>
      [`${formatCount(now?.progress ?? 0)} of ${formatCount(count)}`, now?.message].filter(Boolean).join(', '),
    );
    return (await import('../repeat-report')).printRepeat(report, json);
  });

export const declare: Declare = (program) => {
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
      if (options.repeat === undefined && options.concurrency !== undefined)
        throw new Error('--concurrency needs --repeat.');
      if (/^\s*\{/.test(third ?? ''))
        throw new Error('The arguments come before the server: wirelens call TOOL JSON TARGET');
      const hasJson = third !== undefined || namesTarget(options) || /^\s*\{/.test(second ?? '');
      const args = await readJsonArgument((hasJson ? second : undefined) ?? '{}');
      await run(tool, args, hasJson ? third : second, options);
    });
};
