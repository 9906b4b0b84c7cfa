import { Pencil, Play, Trash2 } from 'lucide-react';
import type { SavedCall } from '#shared/api/library';
import { clip } from '#shared/format';
import { askToConfirm, shortcutLabel, toastError, type MenuItem } from '../../../ui';
import { engine, useWorkspace } from '../../../state/engine';
import { selectedServer } from '../../../state/servers';
import { Item, Section } from '../../../state/views/Section';
import { useLibrary } from '../../../state/library';
import { callCommands, nameCall } from './commands';

const run = async (call: SavedCall, serverId?: string) => (await import('./run-call')).runSavedCall(call, serverId);

export function SavedCalls() {
  const { calls, servers: saved } = useLibrary();
  const listed = useWorkspace(({ servers }) => servers);
  if (calls.length === 0) return null;
  const servers = new Map([...listed, ...saved].map(({ config }) => [config.id, config.name]));

  const menuOf = (call: SavedCall): MenuItem[] => [
    ...[...servers].map(([id, name]) => ({ label: `Run on ${name}`, icon: Play, run: () => run(call, id) })),
    'separator',
    { label: 'Rename…', icon: Pencil, run: () => nameCall(call) },
    {
      label: 'Delete…',
      icon: Trash2,
      danger: true,
      async run() {
        const message = 'The saved call and its arguments are deleted. Its runs stay in the log.';
        if (await askToConfirm({ title: `Delete ${call.name}?`, message, action: 'Delete' }))
          await engine.deleteCall(call.id);
      },
    },
  ];

  return (
    <Section title="Saved calls" count={calls.length}>
      {calls.map((call, position) => {
        const shortcut = callCommands[position]?.shortcut;
        const start = ({ shiftKey }: { shiftKey: boolean }) =>
          void run(call, shiftKey ? selectedServer()?.config.id : undefined).catch(toastError);
        return (
          <Item
            key={call.id}
            icon={Play}
            name={call.name}
            aria-label={`Run ${call.name}`}
            title={`On ${servers.get(call.serverId) ?? 'a server that is gone'}, or with Shift on the selected server\n${clip(call.params, 300)}`}
            menuLabel={`Manage ${call.name}`}
            menu={menuOf(call)}
            onClick={start}
          >
            {shortcut && <kbd>{shortcutLabel(shortcut)}</kbd>}
          </Item>
        );
      })}
    </Section>
  );
}
