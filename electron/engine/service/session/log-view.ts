import type { LogState } from '#shared/api/log';
import { FilteredLog } from '../../model/filter/filtered-log';
import type { Log } from '../../model/log';
import type { Session } from './session';

/** How long a search may hold the engine before traffic and other windows get a turn. */
const SEARCH_SLICE_MS = 30;

function findingsState({ findings }: Log): LogState['findings'] {
  if (findings.version === 0) return undefined;
  const groups = findings.groups();
  return {
    version: findings.version,
    count: groups.reduce((sum, { count }) => sum + count, 0),
    level: groups[0]?.level,
  };
}

/** The log as one window or command has filtered it. */
export class LogView {
  filtered: FilteredLog;
  #filters = 0;

  constructor(readonly session: Session) {
    this.filtered = new FilteredLog(session.log, '');
  }

  setFilter(query: string): void {
    this.filtered = new FilteredLog(this.session.log, query);
    this.#filters++;
    this.session.onChange();
  }

  /** The filtered log, brought up to date. */
  current(): FilteredLog {
    const { servers, log, vault } = this.session;
    const { labels } = log.index;
    for (const [id, { config }] of servers) {
      log.findings.setMuted(id, config.options.mutedRules);
      if ((labels.nameOf(id) ?? config.name) !== config.name) labels.take({ id, name: vault.masked(config.name) });
    }
    this.filtered.update(SEARCH_SLICE_MS);
    return this.filtered;
  }

  state(): LogState {
    const { log, onChange } = this.session;
    const { rows } = log.index;
    const { count, query, progress } = this.current();
    if (progress !== undefined) onChange();
    return {
      version:
        log.recording.count +
        rows.changeCount +
        this.#filters +
        log.index.labels.renamings +
        log.findings.mutings +
        this.session.store.noteEdits,
      total: rows.count,
      matched: count,
      query,
      progress: log.progress ?? progress,
      slowestMs: rows.slowestMs,
      findings: findingsState(log),
      writeError: log.recording.file?.writeError,
    };
  }
}
