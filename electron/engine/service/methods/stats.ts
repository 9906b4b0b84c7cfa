import type { StatsApi, Timed } from '#shared/api/stats';
import { repeatCall } from '../../features/repeat/repeat';
import { statisticsOf } from '../../model/stats/statistics';
import { TimelineBuilder } from '../../model/stats/timeline';
import type { LogView } from '../session/log-view';

function timed<Answer>(work: () => Answer): Timed<Answer> {
  const began = performance.now();
  return { answer: work(), costMs: performance.now() - began };
}

export function statsApi(view: LogView): StatsApi {
  const { session } = view;
  const { index } = session.log;
  const timeline = new TimelineBuilder(index.rows);
  return {
    statistics(grouping) {
      const filtered = view.current();
      return timed(() => statisticsOf(index, filtered, grouping));
    },
    timeline: () => timed(() => timeline.build()),
    repeat: async (request, plan) =>
      session.sending(
        request,
        async (connection, options) => {
          const params = connection.recorder.vault.fillJson(request.params);
          const result = await repeatCall(connection, index.rows, { ...request, params }, plan, options);
          session.repeats.set(request.callId, result);
          session.onReportChange();
          return result;
        },
        'repeat',
      ),
    repeatResult: (callId) => session.repeats.get(callId),
  };
}
