import type { Command } from '../../state/commands/command';
import { useLogState, useWorkspace } from '../../state/engine';
import { newSession, pickRecording, renameSession, saveSessionAs } from './actions';
import { isDown, resumeAll } from './resume';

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

export const sessionCommands = [newCommand, openCommand, saveAsCommand, renameCommand, resumeAllCommand];
