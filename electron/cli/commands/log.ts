import { formatBytes, formatDuration } from '#shared/format';
import { isProbe, statusLabel, type Row } from '#shared/log/rows';
import type { TypedChoices } from '../../engine/service/command-line';
import { oneLine, printAll } from '../output';
import { lineBesideOutput, showing } from '../progress';
import { readFile } from '../session';
import { withMaskOptions, type Declare } from '../target';

const ARROWS = { out: '→', in: '←' };

function lineFor(row: Row, total: number): string {
  const { id, note } = row;
  const cells = [
    String(id).padStart(String(total).length),
    new Date(row.time).toISOString().slice(11, 23),
    row.direction ? ARROWS[row.direction] : '·',
    isProbe(row.origin) ? `${row.server} (${row.origin})` : row.server,
    `${row.method} ${row.name}`.padEnd(34),
    statusLabel(row).padStart(7),
    (row.durationMs === undefined ? '' : formatDuration(row.durationMs)).padStart(8),
    (row.size ? formatBytes(row.size) : '').padStart(8),
    (row.rules ? `[${row.rules.join(', ')}] ` : '') + (note ? `(note: ${note}) ` : '') + row.preview,
  ];
  return oneLine(cells.join('  ')).trimEnd();
}

async function run(file: string, options: TypedChoices & { filter?: string; json?: boolean }): Promise<void> {
  const api = await readFile(file, { ...options, showsFindings: true });
  const { count, total, row, json } = await showing(api, api.readRows());
  const progress = lineBesideOutput();
  function* lines() {
    for (let position = 0; position < count; position++) {
      progress?.showShare('Writing', position / count);
      yield options.json ? json(position) : lineFor(row(position), total);
    }
  }
  await printAll(lines()).finally(() => progress?.erase());
}

export const declare: Declare = (program) => {
  withMaskOptions(program.command('log'))
    .description('Print a recording')
    .argument('<file>')
    .option('--filter <query>', 'only the rows that match, such as "method:tools/call is:error"')
    .option('--json', 'one object a row, with its payloads')
    .action(run);
};
