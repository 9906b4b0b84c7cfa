import { importWarning } from '#shared/import/warnings';
import { describeTarget } from '#shared/servers/describe';
import { importFile } from '../../engine/service/command-line';
import { EXIT_FAILURE, oneLine, print, printAll, reportProblem, warn } from '../output';
import type { Declare } from '../target';

const DONE = { add: 'Added', update: 'Updated', known: 'Already saved' };
const PLANNED = { ...DONE, add: 'Would add', update: 'Would update' };

async function run(file: string, { dryRun, json }: { dryRun?: boolean; json?: boolean }): Promise<void> {
  const { imported, items, skipped } = await importFile(file, dryRun);
  if (json) await print(JSON.stringify(imported, null, 2));
  else {
    const verbs = dryRun ? PLANNED : DONE;
    const lines = items.map(({ action, config, enabled }) =>
      oneLine(`${verbs[action]} ${config.name}${enabled ? '' : ' (disabled)'}: ${describeTarget(config.target)}`),
    );
    await printAll(lines);
    for (const { name, reason } of skipped) warn(oneLine(`Skipped ${name}. ${reason}`));
  }
  for (const { config } of items) {
    const warning = importWarning(config);
    if (warning) warn(oneLine(`${config.name}: ${warning}`));
  }
  if (items.length === 0) reportProblem(`No server in ${file} could be imported.`, EXIT_FAILURE);
}

export const declare: Declare = (program) => {
  program
    .command('import')
    .description("Add the servers in a host's configuration file")
    .argument('<file>')
    .option('--dry-run', 'show what would be added, and add nothing')
    .option('--json', 'print the servers and the skipped entries as JSON')
    .action(run);
};
