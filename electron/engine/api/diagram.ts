import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { DiagramApi } from '#shared/api/diagram';
import type { FilteredLog } from '../log/filtered-log';
import { Steps } from '../views/steps';
import type { LogView } from './log';

/** Steps on each side of the current one. */
const REACH = 60;

/** The position of the first row from `rowId` on, or else of the last. */
function nearest(log: FilteredLog, rowId: number): number {
  let [low, high] = [0, log.count - 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (log.rowAt(middle) < rowId) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function diagramApi(view: LogView): DiagramApi {
  const stepsOf = (log: FilteredLog) => new Steps(view.workspace.recording, log, view.workspace.session.edits.notes);
  return {
    diagramAround(rowId) {
      const log = view.current();
      if (log.count === 0) return { steps: [], before: 0, after: 0 };
      const all = stepsOf(log);
      const before = all.move(nearest(log, rowId), -REACH);
      const steps = all.read(before, 2 * REACH + 1);
      return { steps, before, after: steps.reduce((left, { count }) => left - count, log.count - before) };
    },
    stepFrom(rowId, distance) {
      const log = view.current();
      return log.count === 0 ? undefined : log.rowAt(stepsOf(log).move(nearest(log, rowId), distance));
    },
    privateWords: () => ({
      home: homedir(),
      user: process.env.USER ?? process.env.USERNAME ?? basename(homedir()),
      sessionIds: [
        ...new Set(view.workspace.recording.index.conversations.flatMap(({ sessionId }) => sessionId ?? [])),
      ],
    }),
  };
}
