import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { DiagramApi } from '#shared/api/diagram';
import type { FilteredLog } from '../../model/filter/filtered-log';
import { Steps } from '../../model/views/steps';
import type { LogView } from '../session/log-view';

/** Steps on each side of the current one. */
const REACH = 60;

export function diagramApi(view: LogView): DiagramApi {
  const stepsOf = (filtered: FilteredLog) => new Steps(view.session.log, filtered, view.session.store.edits.notes);
  return {
    diagramAround(rowId) {
      const filtered = view.current();
      if (filtered.count === 0) return { steps: [], before: 0, after: 0 };
      const all = stepsOf(filtered);
      const before = all.move(filtered.nearest(rowId), -REACH);
      const steps = all.read(before, 2 * REACH + 1);
      return { steps, before, after: steps.reduce((left, { count }) => left - count, filtered.count - before) };
    },
    stepFrom(rowId, distance) {
      const filtered = view.current();
      if (filtered.count === 0) return undefined;
      return filtered.rowAt(stepsOf(filtered).move(filtered.nearest(rowId), distance));
    },
    privateWords: () => ({
      home: homedir(),
      user: process.env.USER ?? process.env.USERNAME ?? basename(homedir()),
      sessionIds: [...new Set(view.session.log.index.conversations.flatMap(({ sessionId }) => sessionId ?? []))],
    }),
  };
}
