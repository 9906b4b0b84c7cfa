import { formatCount } from '#shared/format';
import { LEVEL_NAMES } from '#shared/rules/rule';
import type { Log } from '../engine/model/log';
import { oneLine, warn } from './output';

/** One line on stderr for each rule that was broken. `within` picks connections by their number. */
export async function mentionFindings(
  { findings }: Log,
  within?: (connection: number) => boolean,
): Promise<void> {
  await findings.settled();
  for (const { rule, level, count, first } of findings.groups(within)) {
    const times = count > 1 ? `, ${formatCount(count)} times` : '';
    warn(`${rule} (${LEVEL_NAMES[level]}${times}): ${oneLine(first.message)}`);
  }
}
