import { namesTarget, withTargetOptions, type TargetOptions } from '../target';
import type { Declare } from './declare';

export const declareCall: Declare = (program, target) => {
  withTargetOptions(program.command('call'))
    .description('Call a tool, and print its result as JSON')
    .argument('<tool>')
    .argument('[json]', 'the arguments, or - to read them from standard input')
    .argument('[target]')
    .action(async (tool: string, second: string | undefined, third: string | undefined, options: TargetOptions) => {
      const hasJson = third !== undefined || namesTarget(target(undefined, options)) || /^\s*\{/.test(second ?? '');
      await (
        await import('../call')
      ).run(tool, hasJson ? second : undefined, target(hasJson ? third : second, options));
    });
};
