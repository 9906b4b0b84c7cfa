import { existsSync } from 'node:fs';
import type { ExportFormat } from '#shared/api/exports';
import { FORMATS, selectRows } from '../engine/features/export/formats';
import { reportOnExport } from '../engine/features/export/report';
import { GatedLog } from '../engine/model/gate/gated-log';
import { Log } from '../engine/model/log';
import { Gate } from '../engine/model/gate/gate';
import { recall } from '../engine/service/session/recall';
import { Reporter } from '../engine/model/gate/report';
import type { TypedChoices } from '../engine/recording/masking/table';
import { Vault } from '../engine/recording/masking/vault';
import { learnFromEdits } from '../engine/storage/sessions/folder';
import { joined, writePieces } from '../engine/system/write-pieces';
import { exitFor, onStopSignal } from '../launch/signals';
import { openFiltered } from './log';
import { printAll } from './output';
import { finishShowing, Progress, writing } from './progress';
import { holdsData } from './report-file';
import { printReport } from './secret-report';

export interface ExportOptions extends TypedChoices {
  format: ExportFormat;
  filter?: string;
  output?: string;
}

function expectNoRecordingAt(output: string): void {
  if (!existsSync(output) || !holdsData(output)) return;
  try {
    Log.open(output).close();
  } catch {
    return;
  }
  throw new Error(`${output} is a recording, and Wirelens never overwrites one. Give --output another file.`);
}

async function save(path: string, pieces: Iterable<string>, executable: boolean): Promise<void> {
  const stop = new AbortController();
  // A signal ends the command only once the unfinished file is gone.
  const stopListening = onStopSignal((signal) => stop.abort(signal));
  try {
    await writePieces(path, pieces, { signal: stop.signal, executable });
  } finally {
    stopListening();
    if (stop.signal.aborted) exitFor(stop.signal.reason as NodeJS.Signals);
  }
}

export async function run(file: string, options: ExportOptions): Promise<void> {
  const { output } = options;
  if (output !== undefined) expectNoRecordingAt(output);
  const { recording, filtered, edits } = await openFiltered(file, options.filter);
  // An export shows no findings, and their checks would go on through the whole file.
  recording.findings.backlog.blocker = () => new Promise(() => {});
  const vault = new Vault();
  vault.table.isTaken = recording.hasMaskNamed;
  vault.table.adoptTyped(options);
  learnFromEdits(vault, edits);
  const configs = [...recording.index.conversations.map(({ server }) => server), ...(edits.servers ?? [])];
  const { servers, problem } = await recall(
    vault,
    configs.map((config) => ({ config: { ...config, fromFile: true } })),
  );
  const gate = new Gate(recording, vault, { servers });
  const shareable = new GatedLog(gate);
  const format = FORMATS[options.format];
  const selected = selectRows(format, shareable, [...filtered]);
  await finishShowing('Looking for secrets', gate.learning(0));
  const [lines, share] = [format.write(shareable, selected, edits.notes), shareable.meter(selected)];
  if (output === undefined) await printAll(writing(lines, share));
  else await save(output, joined(writing(lines, share, new Progress())), options.format === 'curl');
  const reporter = new Reporter(gate);
  await finishShowing('Listing the masks', reportOnExport(reporter, format, shareable, selected, edits.notes));
  printReport({ ...reporter.report, problem }, options);
  recording.close();
}
