import type { Work } from '#shared/work';
import type { SessionEdits } from '../../recording/records';
import type { Reporter } from '../../model/gate/report';
import { rowAt } from '../../model/views/rows';
import type { Format } from './format';
import type { GatedLog } from '../../model/gate/gated-log';

/** Shows `reporter` those parts of the `selected` rows that the format holds. */
export function* reportOnExport(
  reporter: Reporter,
  { holds }: Format,
  recording: GatedLog,
  selected: number[],
  notes: SessionEdits['notes'],
): Work<void> {
  const { index } = recording;
  const { rows, records } = index;
  if (holds.includes('previews')) {
    for (const [position, row] of selected.entries()) {
      const { name, preview } = rowAt(recording, row);
      for (const [place, text] of Object.entries({ name, preview, note: notes?.[row] }))
        if (text) reporter.text(recording.redact(text), place, row);
      yield position / selected.length;
    }
    return;
  }
  const chosen = new Set(selected);
  const connections = new Set(selected.map((row) => rows.connection.get(row)));
  const servers = [...connections].flatMap((connection) => index.conversation(connection)?.server ?? []);
  if (holds.includes('settings')) for (const server of servers) reporter.server(recording.gate.server(server));
  yield* reporter.records((number) => {
    const row = records.row.get(number);
    if (![row, rows.root(row), records.streamRow.get(number)].some((one) => chosen.has(one))) return false;
    if (number === rows.requestHead.get(row)) return holds.includes('request heads');
    return number !== rows.responseHead.get(row) || holds.includes('response heads');
  });
}
