import type { SavedCall } from '#shared/api/library';
import type { Command } from '../../../state/command';
import { useLibrary } from '../../../state/library';
import { deferred, showDialog } from '../../../ui';

/** One for each of the first nine saved calls. */
export const callCommands = Array.from({ length: 9 }, (_, position): Command => ({
  id: `saved.call${position + 1}`,
  title: `Run Saved Call ${position + 1}`,
  menu: 'Server',
  shortcut: `Mod+${position + 1}`,
  needsAllPanes: true,
  enabled: () => position < useLibrary.getState().calls.length,
  async run() {
    const call = useLibrary.getState().calls[position];
    if (call) await (await import('./run-call')).runSavedCall(call);
  },
}));

const CallDialog = deferred(() => import('./CallDialog'));

export const nameCall = (call: SavedCall): void => showDialog(CallDialog, { call });
