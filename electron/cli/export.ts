import type { ExportFormat } from '#shared/api/exports';
import { FORMATS, selectRows } from '../engine/exports/formats';
import { ShareableRecording } from '../engine/exports/shareable';
import { openFiltered } from './log';
import { printAll } from './output';
import { writing } from './progress';

export async function run(file: string, options: { format: ExportFormat; filter?: string }): Promise<void> {
  const { recording, filtered } = await openFiltered(file, options.filter);
  const shareable = new ShareableRecording(recording);
  const format = FORMATS[options.format];
  const selected = selectRows(format, shareable, [...filtered]);
  await printAll(
    writing(format.write(shareable, selected, recording.index.savedEdits?.notes), shareable.meter(selected)),
  );
  // Or the checks for findings would go on through the whole file, with nobody to see them.
  recording.close();
}
