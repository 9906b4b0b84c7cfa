import {
  CircleStop,
  Link,
  Play,
  Radio,
  RefreshCw,
  RotateCcw,
  Settings2,
  TextCursorInput,
  Trash2,
  Unplug,
} from 'lucide-react';
import type { ServerState } from '#shared/api/servers';
import { viewCommand, type Command, type ServerAction } from '../../state/command';
import { engine } from '../../state/engine';
import { slot } from '../../state/feature';
import { attach, canResume, resume } from '../../state/resume';
import { askToConfirm, Dialog, showDialog, type DialogProps, type MenuItem } from '../../ui';
import { ConnectBox } from './connect/ConnectBox';
import { openTapDialog } from './library/dialogs';
import { openSettings } from './settings/open';
import { connect, isLive, isWaiting, retype, selectedServer } from '../../state/servers';

export const searchCommand = viewCommand({
  id: 'server.search',
  title: 'Find a Tool, Resource or Prompt',
  menu: 'View',
  shortcut: 'Mod+P',
});

export const SERVER_ACTIONS: ServerAction[] = [
  {
    id: 'server.connect',
    title: 'Restart',
    icon: RotateCcw,
    shortcut: 'Mod+Shift+Enter',
    run: ({ config }) => connect(config),
  },
  {
    id: 'server.retype',
    title: 'Retype Values…',
    icon: TextCursorInput,
    enabled: ({ answered }) => answered,
    run: ({ config }) => retype(config),
  },
  { id: 'server.resume', title: 'Resume', icon: Play, enabled: canResume, run: resume },
  {
    id: 'server.disconnect',
    title: 'Disconnect',
    icon: Unplug,
    enabled: (server) => isLive(server) || isWaiting(server.status),
    run: ({ config }) => engine.disconnect(config.id),
  },
  {
    id: 'server.endSession',
    title: 'End Session',
    icon: CircleStop,
    enabled: (server) => canResume(server) || (server.stateful && server.status.state === 'connected'),
    run: ({ config }) => engine.endSession(config.id),
  },
  {
    id: 'server.attach',
    title: 'Attach to a Session Id…',
    icon: Link,
    enabled: ({ config, transport }) => config.target.kind === 'url' && transport !== 'sse',
    run: attach,
  },
  {
    id: 'server.refresh',
    title: 'Refresh Lists',
    icon: RefreshCw,
    enabled: ({ status }) => status.state === 'connected',
    run: ({ config }) => engine.refresh(config.id),
  },
  { id: 'server.tap', title: 'Tap in a Host…', icon: Radio, run: ({ config }) => openTapDialog(config) },
  {
    id: 'server.settings',
    title: 'Settings…',
    icon: Settings2,
    shortcut: 'Mod+,',
    run: ({ config }) => openSettings(config),
  },
  {
    id: 'server.remove',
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
  slot('serverActions')
    .toSorted((a, b) => Number(a.danger ?? false) - Number(b.danger ?? false))
    .map(({ title, enabled, run, ...item }) => ({
      ...item,
      label: title,
      disabled: enabled?.(server) === false,
      run: () => run(server),
    }));

const AddServerDialog = ({ onClose }: DialogProps) => (
  <Dialog title="Add a server" onClose={onClose}>
    <ConnectBox onDone={onClose} />
  </Dialog>
);

export const addServer: Command = {
  id: 'server.add',
  title: 'Add a Server…',
  menu: 'Server',
  shortcut: 'Mod+Shift+L',
  enabled: () => selectedServer() !== undefined,
  run: () => showDialog(AddServerDialog, {}),
};
