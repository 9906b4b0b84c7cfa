import type { LogState } from '#shared/api/log';
import type { Command } from '../../../state/command';
import { engine } from '../../../state/engine';
import { useLog } from '../../../state/log/view';
import { toastError } from '../../../ui';

export const findingsCommand: Command = {
  id: 'findings.toggle',
  title: 'Show or Hide Findings',
  menu: 'View',
  shortcut: 'Mod+Shift+U',
  needsAllPanes: true,
  run: () => useLog.setState(({ showsFindings }) => ({ showsFindings: !showsFindings })),
};

export const muteRule = (serverId: string, rule: string, muted: boolean): void =>
  void engine.muteRule(serverId, rule, muted).catch(toastError);

export const AS_FINDINGS_CHANGE = { versionOf: ({ findings }: LogState) => findings?.version, restMs: () => 100 };
