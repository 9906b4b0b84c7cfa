import type { SecretsApi } from '#shared/api/secrets';
import type { Report } from '../../model/gate/report';
import type { Operation } from '../../system/operation';
import type { WindowSession } from '../window/session';
import { exportOf } from './exports';

async function sessionReport({ secrets, store }: WindowSession, operation: Operation): Promise<Report> {
  const { reportOnSession } = await import('../../storage/sessions/save-as');
  return operation.pace('Listing the masks', reportOnSession(await secrets.gate(operation), store.edits));
}

export const secretsApi = (session: WindowSession): SecretsApi => ({
  reportSecrets: (subject) =>
    session.operations.replace({ kind: 'report' }, async (operation) => {
      await session.windowStateSaved;
      if (subject === 'session') return session.secrets.publish(await sessionReport(session, operation));
      const made = await exportOf(session, subject.format, subject.scope, operation);
      return session.secrets.publish(await operation.pace('Listing the masks', made.reporting()));
    }),
  chooseSecret: async (id, isSecret) => session.secrets.choose(id, isSecret),
});
