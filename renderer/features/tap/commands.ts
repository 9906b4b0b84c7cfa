import type { Command } from '../../state/commands/command';
import { engine } from '../../state/engine';
import { useLibrary } from '../library/store';
import { openSession } from '../sessions/actions';
import { toast } from '../../ui';
import { openTapDialog } from './store';

const savedServers = () => useLibrary.getState().servers.map(({ config }) => config);

async function showNewestRun(): Promise<void> {
  const [newest] = await engine.tapRuns();
  if (newest) await openSession(newest.sessionId);
  else toast('No tap has recorded anything yet. "Tap in a Host…" in a server\'s menu sets one up.');
}

export const tapCommands: Command[] = [
  {
    id: 'tap.saved',
    title: 'Tap a Saved Server in a Host…',
    menu: 'File',
    enabled: () => savedServers().length > 0,
    run: () => openTapDialog(savedServers()[0]),
  },
  { id: 'tap.newest', title: 'Show the Newest Tapped Run', menu: 'File', run: showNewestRun },
];
