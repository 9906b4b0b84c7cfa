import {
  CircleStop,
  Link,
  Play,
  Radio,
  RefreshCw,
  RotateCcw,
  Settings2,
  SquarePen,
  TextCursorInput,
  Trash2,
  Unplug,
  type LucideIcon,
} from 'lucide-react';
import type { ServerState } from '#shared/api/servers';
import { viewCommand, type Command } from '../../state/commands/command';
import { openComposer } from '../composer/store';
import { engine } from '../../state/engine';
import { attach, canResume, resume } from '../sessions/resume';
import { openSettings } from '../settings/store';
import { openTapDialog } from '../tap/store';
import { askToConfirm, type MenuItem } from '../../ui';
import { connect, isLive, isWaiting, retype, selectedServer, useAddServer } from './actions';

export const searchCommand = viewCommand({
  id: 'server.search',
  title: 'Find a Tool, Resource or Prompt',
  menu: 'View',
  shortcut: 'Mod+P',
});

interface ServerAction {
  id: string;
  title: string;
  icon: LucideIcon;
  shortcut?: string;
  danger?: boolean;
  enabled?: (server: ServerState) => boolean;
  run: (server: ServerState) => unknown;
}

const ACTIONS: ServerAction[] = [
  {
    id: 'connect',
    title: 'Restart',
    icon: RotateCcw,
    shortcut: 'Mod+Shift+Enter',
    run: ({ config }) => connect(config),
  },
  {
    id: 'retype',
    title: 'Retype Values…',
    icon: TextCursorInput,
    enabled: ({ answered }) => answered,
    run: ({ config }) => retype(config),
  },
  { id: 'resume', title: 'Resume', icon: Play, enabled: canResume, run: resume },
  {
    id: 'disconnect',
    title: 'Disconnect',
    icon: Unplug,
    enabled: (server) => isLive(server) || isWaiting(server.status),
    run: ({ config }) => engine.disconnect(config.id),
  },
  {
    id: 'endSession',
    title: 'End Session',
    icon: CircleStop,
    enabled: (server) => canResume(server) || (server.stateful && server.status.state === 'connected'),
    run: ({ config }) => engine.endSession(config.id),
  },
  {
    id: 'attach',
    title: 'Attach to a Session Id…',
    icon: Link,
    enabled: ({ config, transport }) => config.target.kind === 'url' && transport !== 'sse',
    run: attach,
  },
  {
    id: 'refresh',
    title: 'Refresh Lists',
    icon: RefreshCw,
    enabled: ({ status }) => status.state === 'connected',
    run: ({ config }) => engine.refresh(config.id),
  },
  {
    id: 'compose',
    title: 'Compose a Raw Message',
    icon: SquarePen,
    shortcut: 'Mod+E',
    run: ({ config }) => openComposer(config.id),
  },
  { id: 'tap', title: 'Tap in a Host…', icon: Radio, run: ({ config }) => openTapDialog(config) },
  { id: 'settings', title: 'Settings…', icon: Settings2, shortcut: 'Mod+,', run: ({ config }) => openSettings(config) },
  {
    id: 'remove',
    title: 'Remove…',
    icon: Trash2,
    danger: true,
    async run({ config }) {
      const message =
        'Its settings go with it, and so does a sign-in that no other server uses. Its rows stay in the log.';
      if (await askToConfirm({ title: `Remove ${config.name}?`, message, action: 'Remove' }))
        await engine.removeServer(config.id);
    },
  },
];

export const serverMenu = (server: ServerState): MenuItem[] =>
  ACTIONS.map(({ title, enabled, run, ...item }) => ({
    ...item,
    label: title,
    disabled: enabled?.(server) === false,
    run: () => run(server),
  }));

export const addServer: Command = {
  id: 'server.add',
  title: 'Add a Server…',
  menu: 'Server',
  shortcut: 'Mod+Shift+L',
  enabled: () => selectedServer() !== undefined,
  run: () => useAddServer.setState({ open: true }),
};

export const serverCommands: Command[] = [
  addServer,
  ...ACTIONS.map(({ id, title, shortcut, enabled, run }): Command => ({
    id: `server.${id}`,
    title,
    shortcut,
    menu: 'Server',
    enabled() {
      const server = selectedServer();
      return server !== undefined && (enabled?.(server) ?? true);
    },
    run() {
      const server = selectedServer();
      return server && run(server);
    },
  })),
  searchCommand,
];
