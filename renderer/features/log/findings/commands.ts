import type { LogState } from '#shared/api/log';
import type { Command } from '../../../state/command';
import { useLog } from '../../../state/log/view';

export const findingsCommand: Command = {
  id: 'findings.toggle',
  title: 'Show or Hide Findings',
  menu: 'View',
  shortcut: 'Mod+Shift+U',
  needsAllPanes: true,
  run: () => useLog.setState(({ showsFindings }) => ({ showsFindings: !showsFindings })),
};

export const AS_FINDINGS_CHANGE = { versionOf: ({ findings }: LogState) => findings?.version, restMs: () => 100 };
