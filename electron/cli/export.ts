import type { ExportFormat } from '#shared/api/exports';
import { FORMATS, selectRows } from '../engine/exports/formats';
import { reportOnExport } from '../engine/exports/report';
import { ShareableRecording } from '../engine/exports/shareable';
import { Gate } from '../engine/secrets/gate';
import { recall } from '../engine/secrets/recall';
import { Reporter } from '../engine/secrets/report';
import type { TypedChoices } from '../engine/secrets/table';
import { Vault } from '../engine/secrets/vault';
import { learnFromEdits, readEditsLeniently, sessionIdAt } from '../engine/sessions/folder';
import { openFiltered } from './log';
import { printAll } from './output';
import { finishShowing, writing } from './progress';
import { printReport } from './secret-report';

export interface ExportOptions extends TypedChoices {
  format: ExportFormat;
  filter?: string;
}

export async function run(file: string, options: ExportOptions): Promise<void> {
  const { recording, filtered } = await openFiltered(file, options.filter);
  // An export shows no findings, and their checks would go on through the whole file.
  recording.findings.backlog.blocker = () => new Promise(() => {});
  const sessionId = sessionIdAt(file);
  const edits = { ...recording.index.savedEdits, ...(sessionId !== undefined && readEditsLeniently(sessionId)) };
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
  const shareable = new ShareableRecording(gate);
  const format = FORMATS[options.format];
  const selected = selectRows(format, shareable, [...filtered]);
  await finishShowing('Looking for secrets', gate.learning(0));
  await printAll(writing(format.write(shareable, selected, edits.notes), shareable.meter(selected)));
  const reporter = new Reporter(gate);
  await finishShowing('Listing the masks', reportOnExport(reporter, format, shareable, selected, edits.notes));
  printReport({ ...reporter.report, problem }, options);
  recording.close();
}
