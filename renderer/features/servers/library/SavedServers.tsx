import { Copy, FileInput, FileOutput, Globe, Plus, Radio, Settings2, SquareTerminal, Trash2 } from 'lucide-react';
import type { ServerConfig } from '#shared/servers/config';
import { describeTarget } from '#shared/servers/describe';
import { select } from '../../../state/window-state';
import { engine, useWorkspace } from '../../../state/engine';
import { connect, isLive } from '../../../state/servers';
import { openSettings } from '../settings/open';
import { askToConfirm, Badge, Menu, Notice, toastError, type MenuItem } from '../../../ui';
import { exportCommand, importCommand, newServerCommand } from './commands';
import { Item, Section } from '../../../state/views/Section';
import { useLibrary } from '../../../state/library';
import { openServerExport, openTapDialog } from './dialogs';

async function open(config: ServerConfig) {
  const listed = useWorkspace.getState().servers.find((server) => server.config.id === config.id);
  if (listed && isLive(listed) && !listed.config.fromRecording) select({ serverId: config.id });
  else await connect(config);
}

const menuOf = (config: ServerConfig): MenuItem[] => [
  { label: 'Edit…', icon: Settings2, run: () => openSettings(config) },
  { label: 'Duplicate', icon: Copy, run: () => engine.duplicateServer(config.id) },
  { label: 'Export…', icon: FileOutput, run: () => openServerExport([config.id]) },
  { label: 'Tap in a Host…', icon: Radio, run: () => openTapDialog(config) },
  'separator',
  {
    label: 'Delete…',
    icon: Trash2,
    danger: true,
    async run() {
      const message = 'Its settings and stored secrets are deleted. Its sessions and saved calls stay.';
      if (await askToConfirm({ title: `Delete ${config.name}?`, message, action: 'Delete' }))
        await engine.deleteServer(config.id);
    },
  },
];

const SECTION_MENU: MenuItem[] = [
  { label: newServerCommand.title, icon: Plus, run: newServerCommand.run },
  { label: importCommand.title, icon: FileInput, run: importCommand.run },
  { label: exportCommand.title, icon: FileOutput, run: exportCommand.run },
];

/** `detailed` has room for each server's command or URL. */
export function SavedServers({ detailed }: { detailed?: boolean }) {
  const { servers, problems } = useLibrary();
  if (servers.length + problems.length === 0) return null;
  return (
    <Section
      title="Saved servers"
      preference={detailed || problems.length > 0 ? undefined : 'saved-servers'}
      chrome
      count={servers.length}
      actions={<Menu label="Manage saved servers" items={SECTION_MENU} />}
    >
      {problems.map((message) => (
        <li key={message}>
          <Notice tone="warning" message={message} />
        </li>
      ))}
      {servers.map(({ config, enabled }) => (
        <Item
          key={config.id}
          icon={config.target.kind === 'url' ? Globe : SquareTerminal}
          name={config.name}
          aria-label={`Open ${config.name}`}
          title={describeTarget(config.target)}
          menuLabel={`Manage ${config.name}`}
          menu={menuOf(config)}
          onClick={() => void open(config).catch(toastError)}
        >
          {!enabled && <Badge title="It is switched off in the file that it came from">disabled</Badge>}
          {detailed && <code>{describeTarget(config.target)}</code>}
        </Item>
      ))}
    </Section>
  );
}
