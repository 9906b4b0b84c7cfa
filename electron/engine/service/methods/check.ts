import type { CheckApi } from '#shared/api/check';
import { browserOrigin } from '#shared/check/report';
import { failureOf } from '../../system/failure';
import type { Session } from '../session/session';

export const checkApi = (session: Session): CheckApi => ({
  async runCheck(serverId, { origin, waitMs } = {}) {
    const pageOrigin = origin ? browserOrigin(origin) : undefined;
    const listed = session.server(serverId);
    return session.operations.replace({ kind: 'check', id: serverId, serverId }, async (operation) => {
      const { Check, newReport } = await import('../../features/check/check');
      const report = newReport();
      session.checks.set(serverId, report);
      session.onReportChange();
      try {
        const { server, gone } = await listed.ready();
        const target = { server, waitMs, pageOrigin, signal: AbortSignal.any([operation.signal, gone]) };
        await new Check(target, session.log, report, ({ revision, done, total }) => {
          operation.update({ progress: { progress: done, total, message: revision } });
          session.onReportChange();
        }).run();
      } catch (error) {
        Object.assign(report, { state: 'done', failure: failureOf(error) });
      }
      session.onReportChange();
      return report;
    });
  },
  checkReport: (serverId) => session.checks.get(serverId),
});
