import { importWarning } from '#shared/import/warnings';
import { describeTarget } from '#shared/servers/describe';
import { importServers, readSource } from '../engine/storage/library/importing';
import { EXIT_FAILURE, oneLine, print, printAll, reportProblem, warn } from './output';

const DONE = { add: 'Added', update: 'Updated', known: 'Already saved' };
const PLANNED = { ...DONE, add: 'Would add', update: 'Would update' };

export async function run(file: string, { dryRun, json }: { dryRun?: boolean; json?: boolean }): Promise<void> {
  const source = { path: file };
  const imported = readSource(source);
  const { items, skipped } = await importServers(source, dryRun ? undefined : () => true, imported);
  if (json) await print(JSON.stringify(imported, null, 2));
  else {
    await printAll(
      items.map(({ action, config, enabled }) =>
        oneLine(
          `${(dryRun ? PLANNED : DONE)[action]} ${config.name}${enabled ? '' : ' (disabled)'}: ${describeTarget(config.target)}`,
        ),
      ),
    );
    for (const { name, reason } of skipped) warn(oneLine(`Skipped ${name}. ${reason}`));
  }
  for (const { config } of items) {
    const warning = importWarning(config);
    if (warning) warn(oneLine(`${config.name}: ${warning}`));
  }
  if (items.length === 0) reportProblem(`No server in ${file} could be imported.`, EXIT_FAILURE);
}
