import type { Command } from '../commands/command';
import { engine } from '../engine';
import { openSession } from '../sessions/actions';
import { toast } from '../ui';

async function showNewestRun(): Promise<void> {
  const [newest] = await engine.tapRuns();
  if (newest) await openSession(newest.sessionId);
  else toast('No tap has recorded anything yet. "Tap in a Host…" in a server\'s menu sets one up.');
}

export const tapCommands: Command[] = [
  { id: 'tap.newest', title: 'Show the Newest Tapped Run', menu: 'File', run: showNewestRun },
];
