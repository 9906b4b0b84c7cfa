import type { Command } from '../../state/command';
import { engine, useLogState, useWorkspace } from '../../state/engine';
import { toast } from '../../ui';
import { newSession, openSession, pickRecording, renameSession, saveSessionAs } from './actions';
import { isDown, resumeAll } from '../../state/resume';

const hasRows = () => useLogState.getState().total > 0;

export const newCommand: Command = {
  id: 'session.new',
  title: 'Start an Empty Session',
  menu: 'File',
  run: newSession,
};
export const openCommand: Command = {
  id: 'session.open',
  title: 'Open a Session File…',
  menu: 'File',
  shortcut: 'Mod+O',
  run: pickRecording,
};
export const saveAsCommand: Command = {
  id: 'session.saveAs',
  title: 'Save the Session As…',
  menu: 'File',
  shortcut: 'Mod+Shift+S',
  enabled: hasRows,
  run: saveSessionAs,
};

export const renameCommand: Command = {
  id: 'session.rename',
  title: 'Name the Session…',
  menu: 'File',
  run() {
    const { session } = useWorkspace.getState();
    return session && renameSession(session);
  },
};

export const resumeAllCommand: Command = {
  id: 'session.resume',
  title: 'Resume All Servers',
  menu: 'Server',
  shortcut: 'Mod+Shift+Y',
  enabled: () => useWorkspace.getState().servers.some(isDown),
  run: resumeAll,
};

const newestRunCommand: Command = {
  id: 'session.newestRun',
  title: 'Show the Newest Tapped Run',
  menu: 'File',
  async run() {
    const [newest] = await engine.tapRuns();
    if (newest) await openSession(newest.sessionId);
    else toast('No tap has recorded anything yet. "Tap in a Host…" in a server\'s menu sets one up.');
  },
};

export const sessionCommands = [
  newCommand,
  openCommand,
  saveAsCommand,
  renameCommand,
  newestRunCommand,
  resumeAllCommand,
];
