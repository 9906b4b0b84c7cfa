import { writeFile } from 'node:fs/promises';
import type { LogApi } from '#shared/api/log';
import type { Row } from '#shared/log/rows';
import { partOf } from '../../model/payloads';
import { detailOf, rawOf, rowAt, streamEventsOf, timingOf, vocabularyOf } from '../../model/views/rows';
import { contentOf, isTraffic } from '../../recording/records';
import type { LogView } from '../session/log-view';

export function logApi(view: LogView): LogApi {
  const { log, secrets } = view.session;
  const noted = (row: Row): Row => ({ ...row, note: log.notes()?.[row.id] });
  return {
    setFilter: (query) => view.setFilter(query),
    rows(start, count) {
      const filtered = view.current();
      const first = Math.max(0, start);
      const length = Math.max(0, Math.min(count, filtered.count - first));
      return Array.from({ length }, (_, offset) => noted(rowAt(log, filtered.rowAt(first + offset))));
    },
    positionOf: (rowId) => view.current().positionOf(rowId),
    vocabulary: () => vocabularyOf(log),
    detail(rowId) {
      const detail = detailOf(log, rowId);
      return { ...detail, row: noted(detail.row) };
    },
    raw: (rowId) => rawOf(log, rowId),
    streamEvents: (rowId, start, count) => streamEventsOf(log, rowId, start, count),
    exchangeTiming: (rowId) => timingOf(log, rowId),
    async savePayload(rowId, part, path) {
      const gate = await secrets.gate();
      const stored = partOf(log, rowId, part);
      const record = stored && gate.record(stored);
      if (!record || !isTraffic(record)) throw new Error(`Row ${rowId} has no ${part}.`);
      await writeFile(path, record.form === 'bytes' ? Buffer.from(record.text, 'latin1') : contentOf(record).text);
    },
  };
}
