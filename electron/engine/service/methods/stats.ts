import type { RepeatReport, StatsApi, Timed } from '#shared/api/stats';
import { formatCount } from '#shared/format';
import { repeatCall } from '../../features/repeat/repeat';
import { statisticsOf } from '../../model/stats/statistics';
import { TimelineBuilder } from '../../model/stats/timeline';
import type { LogView } from './log';

function timed<Answer>(work: () => Answer): Timed<Answer> {
  const began = performance.now();
  return { answer: work(), costMs: performance.now() - began };
}

export function statsApi(view: LogView): StatsApi {
  const { workspace } = view;
  const { index } = workspace.recording;
  const timeline = new TimelineBuilder(index.rows);
  return {
    statistics(grouping) {
      const filtered = view.current();
      return timed(() => statisticsOf(index, filtered, grouping));
    },
    timeline: () => timed(() => timeline.build()),
    async repeat({ callId, serverId, method, params }, plan) {
      const { connection } = workspace.server(serverId);
      const call = { method, params: connection.recorder.vault.fillJson(params) };
      let report: RepeatReport | undefined;
      const result = await workspace.calls.run(callId, connection, async ({ signal, onProgress }) => {
        const run = await repeatCall(connection, index.rows, call, plan, {
          signal,
          onProgress: (progress, failed) =>
            onProgress?.({
              progress,
              total: plan.count,
              message: failed ? `${formatCount(failed)} failed` : undefined,
            }),
        });
        report = run.report;
        return run.last;
      });
      return { report: report as RepeatReport, result };
    },
  };
}
