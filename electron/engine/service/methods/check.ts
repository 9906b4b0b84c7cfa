import type { CheckApi } from '#shared/api/check';
import { browserOrigin } from '#shared/rules/check-report';
import type { Check } from '../../features/check/check';
import { Recorder } from '../../recording/recorder';
import type { LogView } from './log';

export function checkApi({ workspace }: LogView): CheckApi {
  const checks = new Map<string, Check>();
  const running = new Map<string, AbortController>();
  const cancelCheck = (serverId: string) => running.get(serverId)?.abort();
  return {
    async runCheck(serverId, originText) {
      const origin = originText ? browserOrigin(originText) : undefined;
      cancelCheck(serverId);
      checks.delete(serverId);
      const run = new AbortController();
      running.set(serverId, run);
      const { Check } = await import('../../features/check/check');
      const slot = workspace.server(serverId);
      if (slot.status.state !== 'connected') await slot.connect();
      if (slot.status.state === 'failed') throw new Error(slot.status.failure.message);
      if (running.get(serverId) !== run) return;
      const { config, closing } = slot.connection;
      // The check shows in the log as a server of its own, so that it does not pass for the window's connection.
      const shown = { ...slot.config, id: `${serverId}-check`, name: `check-${slot.config.name}` };
      const target = {
        config,
        newRecorder: () => new Recorder(workspace, config, { shown }),
        signal: AbortSignal.any([run.signal, closing]),
      };
      const check = new Check(target, workspace.recording, origin);
      checks.set(serverId, check);
      await check.run();
    },
    checkReport: (serverId) => checks.get(serverId)?.report,
    cancelCheck,
  };
}
