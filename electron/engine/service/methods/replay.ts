import { basename } from 'node:path';
import type { ReplayApi } from '#shared/api/replay';
import type { Work } from '#shared/work';
import type { ReplayRunner } from '../../features/replay/runner';
import type { Session } from '../session/session';

export function replayApi(session: Session): ReplayApi {
  const { operations, onReportChange } = session;
  const opened = (): ReplayRunner => {
    if (!session.replay) throw new Error('No fixture is open. Choose one first.');
    return session.replay;
  };
  const changing = (stage: string, work: () => Work<void>) =>
    operations.run({ kind: 'fixture' }, (operation) => operation.pace(stage, work())).finally(onReportChange);
  return {
    openFixture: (path, { name = basename(path), toBeFilled } = {}) =>
      operations.replace({ kind: 'fixture' }, async (operation) => {
        const [{ openFixture }, { ReplayRunner }] = await Promise.all([
          import('../../storage/fixtures/file'),
          import('../../features/replay/runner'),
        ]);
        const file = await operation.pace('Reading', await openFixture(path, { name, toBeFilled }));
        await operations.cancel('replay');
        session.replay = new ReplayRunner(basename(path), file, onReportChange);
        onReportChange();
      }),
    replayState: (serverId) => session.replay?.state(serverId),
    async replay(serverId, typed = []) {
      const runner = opened();
      await operations.replace({ kind: 'replay', serverId }, (operation) =>
        runner.run(serverId, new Map(typed), operation, async () => {
          const listed = session.server(serverId);
          return { ...(await listed.ready()), own: session.vault.sendable(listed.secrets) };
        }),
      );
    },
    verdicts: (start, toTheEnd) => opened().verdicts(start, toTheEnd),
    verdictDetail: (index, serverId) => opened().detail(index, serverId),
    acceptAnswer(index) {
      opened().replay.accept(index);
      onReportChange();
    },
    acceptAll: () => changing('Updating', () => opened().replay.acceptingAll()),
    setMatchRule(index, path, kind) {
      opened().replay.setRule(index, path, kind);
      onReportChange();
    },
    saveFixture: (path) => changing('Writing', () => opened().replay.saving(path)),
  };
}
