import type { ExportFormat } from '#shared/api/exports';
import { FORMATS, selectRows } from '../engine/exports/formats';
import { ShareableRecording } from '../engine/exports/shareable';
import { openFiltered } from './log';
import { printAll } from './output';

export async function run(file: string, options: { format: ExportFormat; filter?: string }): Promise<void> {
  const { recording, filtered } = await openFiltered(file, options.filter);
  const shareable = new ShareableRecording(recording);
  const format = FORMATS[options.format];
  await printAll(
    format.write(shareable, selectRows(format, shareable, [...filtered]), recording.index.savedEdits?.notes),
  );
  // Or the checks for findings would go on through the whole file, with nobody to see them.
  recording.close();
}
