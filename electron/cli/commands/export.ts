import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { EXPORT_FORMATS, type ExportFormat } from '#shared/api/exports';
import { plural } from '#shared/format';
import { expectRecording, type TypedChoices } from '../../engine/service/command-line';
import { exitFor, onStopSignal } from '../../launch/signals';
import { print, warn } from '../output';
import { lineBesideOutput, showing } from '../progress';
import { holdsData } from '../report-file';
import { printReport } from '../secret-report';
import { readFile } from '../session';
import { withMaskOptions, type Declare } from '../target';

interface ExportOptions extends TypedChoices {
  format: ExportFormat;
  filter?: string;
  output?: string;
}

async function expectNoRecordingAt(output: string): Promise<void> {
  if (!existsSync(output) || !holdsData(output)) return;
  try {
    await expectRecording(output);
  } catch {
    return;
  }
  throw new Error(`${output} is a recording, and Wirelens never overwrites one. Give --output another file.`);
}

async function run(file: string, options: ExportOptions): Promise<void> {
  const { format, output, filter: query = '' } = options;
  if (output !== undefined) await expectNoRecordingAt(output);
  const api = await readFile(file, options);
  if (output === undefined) {
    const line = lineBesideOutput();
    const preparing = api.exportPieces(format, { query }, (share) => line?.showShare('Writing', share));
    for (const piece of await showing(api, preparing)) if (piece) await print(piece.slice(0, -1));
    line?.erase();
  } else {
    // A signal ends the command only once the unfinished file is gone.
    const stopListening = onStopSignal((signal) => void api.stop().then(() => exitFor(signal)));
    await showing(api, api.exportToFile(format, { query }, output)).finally(stopListening);
  }
  const { leftOut } = await api.countRows({ query });
  if (leftOut > 0)
    warn(
      `Left out ${plural(leftOut, 'row')} of checks and replays. To have them, name the origins: --filter origin:person,replay`,
    );
  printReport(await showing(api, api.reportOnExport(format, { query })), options);
}

export const declare: Declare = (program) => {
  const command = program
    .command('export')
    .description('Print a recording as a fixture, a HAR file, a curl script, a test or a sequence diagram')
    .argument('<file>')
    .addOption(
      new Option('--format <format>', 'what to print').choices(Object.keys(EXPORT_FORMATS)).makeOptionMandatory(),
    )
    .option('-o, --output <file>', 'write to this file, not to standard output')
    .option('--filter <query>', 'only the rows that match, such as "method:tools/call"');
  withMaskOptions(command).action(run);
};
