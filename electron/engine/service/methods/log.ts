import { writeFile } from 'node:fs/promises';
import type { LogApi, LogState } from '#shared/api/log';
import type { Row } from '#shared/log/rows';
import { Job } from '../../system/jobs';
import { FilteredLog } from '../../model/filter/filtered-log';
import type { Log } from '../../model/log';
import { contentOf, isTraffic } from '../../recording/records';
import { trafficAt } from '../../model/views/payloads';
import { detailOf, rawOf, rowAt, streamEventsOf } from '../../model/views/rows';
import type { Workspace } from '../session/session';

/** How long a search may hold the engine before traffic and other windows get a turn. */
const SEARCH_SLICE_MS = 30;
const MAX_VOCABULARY = 2000;

function findingsState({ findings }: Log): LogState['findings'] {
  if (findings.version === 0) return undefined;
  const groups = findings.groups();
  return {
    version: findings.version,
    count: groups.reduce((sum, { count }) => sum + count, 0),
    level: groups[0]?.level,
  };
}

/** One window's view of the log. */
export class LogView {
  filtered: FilteredLog;
  #filters = 0;

  constructor(readonly workspace: Workspace) {
    this.filtered = new FilteredLog(workspace.recording, '');
  }

  setFilter(query: string): void {
    this.filtered = new FilteredLog(this.workspace.recording, query);
    this.#filters++;
    this.workspace.onChange();
  }

  /** The filtered log, brought up to date. */
  current(): FilteredLog {
    const { servers, recording, vault } = this.workspace;
    const { labels } = recording.index;
    for (const [id, { config }] of servers) {
      recording.findings.setMuted(id, config.options.mutedRules);
      if ((labels.nameOf(id) ?? config.name) !== config.name) labels.take({ id, name: vault.masked(config.name) });
    }
    this.filtered.update(SEARCH_SLICE_MS);
    return this.filtered;
  }

  state(): LogState {
    const { recording, onChange } = this.workspace;
    const { rows, records } = recording.index;
    const { count, query, progress } = this.current();
    if (progress !== undefined) onChange();
    return {
      version:
        records.count +
        rows.changeCount +
        this.#filters +
        recording.index.labels.renamings +
        recording.findings.mutings +
        this.workspace.session.noteEdits,
      total: rows.count,
      matched: count,
      query,
      progress: recording.progress ?? progress,
      slowestMs: rows.slowestMs,
      findings: findingsState(recording),
      writeError: recording.file?.writeError,
    };
  }
}

function vocabularyOf({ index }: Log): Record<'method' | 'name' | 'server' | 'rule', string[]> {
  const { rows } = index;
  const wordsIn = (column: typeof rows.method) => {
    const numbers = new Set<number>();
    for (let row = rows.count, last = 0; row > 0 && numbers.size < MAX_VOCABULARY; row--) {
      const number = column.get(row);
      if (number !== last && number !== 0) numbers.add((last = number));
    }
    return Array.from(numbers, (number) => rows.words.at(number)).sort();
  };
  return {
    method: wordsIn(rows.method),
    name: wordsIn(rows.name),
    rule: index.findings.groups().map(({ rule }) => rule),
    server: [...new Set(index.conversations.map(({ label }) => label))],
  };
}

const noted = ({ session }: Workspace, row: Row): Row => ({ ...row, note: session.edits.notes?.[row.id] });

export const logApi = (workspace: Workspace, view: LogView): LogApi => ({
  setFilter: (query) => view.setFilter(query),
  rows(start, count) {
    workspace.recording.noteReader();
    const filtered = view.current();
    const first = Math.max(0, start);
    const length = Math.max(0, Math.min(count, filtered.count - first));
    return Array.from({ length }, (_, offset) =>
      noted(workspace, rowAt(workspace.recording, filtered.rowAt(first + offset))),
    );
  },
  positionOf: (rowId) => view.current().positionOf(rowId),
  vocabulary: () => vocabularyOf(workspace.recording),
  detail(rowId) {
    const detail = detailOf(workspace.recording, rowId);
    return { ...detail, row: noted(workspace, detail.row) };
  },
  raw: (rowId) => rawOf(workspace.recording, rowId),
  streamEvents: (rowId, start, count) => streamEventsOf(workspace.recording, rowId, start, count),
  async savePayload(rowId, part, path) {
    const { recording, secrets } = workspace;
    const gate = await secrets.gate(new Job());
    const stored = trafficAt(recording, recording.index.rows[part].get(rowId));
    const record = stored && gate.record(stored);
    if (!record || !isTraffic(record)) throw new Error(`Row ${rowId} has no ${part}.`);
    await writeFile(path, record.form === 'bytes' ? Buffer.from(record.text, 'latin1') : contentOf(record).text);
  },
});
