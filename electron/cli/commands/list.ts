import { Argument } from 'commander';
import { formatCount } from '#shared/format';
import { LIST_KINDS, type ListKind } from '#shared/wire/lists';
import { oneLine, printAll } from '../output';
import { showing, waiting } from '../progress';
import { judgeAnswer, printAnswer, withServer } from '../session';
import { withTargetOptions, type Declare, type TargetOptions } from '../target';

const MAX_NAME_COLUMN = 40;

const run = (kind: ListKind, word: string | undefined, options: TargetOptions & { json?: boolean }): Promise<void> =>
  withServer(word, options, async (api) => {
    await api.connect();
    const counting = waiting('Listing', ({ progress }) => `${formatCount(progress)} so far`);
    const answer = await showing(api, api.list(api.serverId, kind), counting);
    if (options.json) return printAnswer(answer);
    const { entries } = answer;
    const width = entries.reduce((widest, { key }) => Math.max(widest, Math.min(key.length, MAX_NAME_COLUMN)), 0);
    await printAll(
      entries.map(({ key, title, summary, rejected }) =>
        oneLine(`${key.padEnd(width)}  ${rejected ? '(rejected) ' : ''}${summary ?? title ?? ''}`).trimEnd(),
      ),
    );
    return judgeAnswer(answer);
  });

export const declare: Declare = (program) => {
  withTargetOptions(program.command('list'))
    .description('List every page of what a server offers')
    .addArgument(new Argument('<what>').choices(LIST_KINDS))
    .argument('[target]')
    .option('--json', 'print one array of the definitions')
    .action(run);
};
