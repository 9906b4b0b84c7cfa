import { Command as CommandIcon, History, Play, Server, type LucideIcon } from 'lucide-react';
import type { Library } from '#shared/api/library';
import { listId, type EntryLists, type ServerState } from '#shared/api/servers';
import type { SessionSummary } from '#shared/api/sessions';
import { clip } from '#shared/format';
import { newServer } from '#shared/servers/target';
import { LIST_KINDS } from '#shared/wire/lists';
import { callCommands } from '../../features/calls/saved/commands';
import { runCommand } from '../../state/command';
import { KINDS } from '../../state/entries/kinds';
import { allCommands } from '../../state/feature';
import { select } from '../../state/window-state';
import { focusEntry } from '../../state/entries/focus';
import { runSavedCall } from '../../features/calls/saved/run-call';
import { connect } from '../../state/servers';
import { openSession } from '../../features/sessions/actions';
import { paletteCommand } from './commands';
import type { Searchable } from './rank';

export interface Choice extends Searchable {
  label: string;
  kind: string;
  detail?: string;
  icon: LucideIcon;
  shortcut?: string;
  run: () => unknown;
}

const SEARCHED_CHARS = 300;

function choice(given: Omit<Choice, keyof Searchable>): Choice {
  const label = clip(given.label, SEARCHED_CHARS);
  const context = `${given.kind} ${given.detail ?? ''}`.toLowerCase();
  return { ...given, label, name: label.toLowerCase(), context };
}

const entryChoices = ({ config: { id: serverId, name } }: ServerState, lists: EntryLists, alone: boolean) =>
  LIST_KINDS.flatMap((kind) =>
    (lists[listId(serverId, kind)] ?? []).map(({ key, title, summary = title }) =>
      choice({
        label: key,
        kind: KINDS[kind].noun,
        detail: [!alone && name, summary && clip(summary, SEARCHED_CHARS)].filter(Boolean).join(' · '),
        icon: KINDS[kind].icon,
        run: () => focusEntry({ serverId, kind, key }),
      }),
    ),
  );

function serverChoices(servers: ServerState[], library: Library): Choice[] {
  const listed = servers.map(({ config }) => config);
  const saved = library.servers.filter(({ config }) => !listed.some(({ id }) => id === config.id));
  const demo = { label: 'Try the demo', kind: 'Server', icon: Play, run: () => connect(newServer({ kind: 'demo' })) };
  return [
    ...listed.map(({ id, name }) => ({
      label: name,
      kind: 'Server',
      icon: Server,
      run: () => select({ serverId: id }),
    })),
    ...saved.map(({ config }) => ({
      label: config.name,
      kind: 'Saved server',
      icon: Server,
      run: () => connect(config),
    })),
    ...(listed.some(({ target }) => target.kind === 'demo') ? [] : [demo]),
  ].map(choice);
}

/** Everything that can be reached or done now. */
export const allChoices = (
  servers: ServerState[],
  lists: EntryLists,
  library: Library,
  sessions: SessionSummary[],
): Choice[] => [
  ...library.calls.map((call, position) =>
    choice({
      label: call.name,
      kind: 'Saved call',
      icon: Play,
      shortcut: callCommands[position]?.shortcut,
      run: () => runSavedCall(call),
    }),
  ),
  ...servers.flatMap((server) => entryChoices(server, lists, servers.length === 1)),
  ...serverChoices(servers, library),
  ...allCommands()
    .filter((command) => command !== paletteCommand && !callCommands.includes(command) && (command.enabled?.() ?? true))
    .map((command) =>
      choice({
        label: command.title,
        kind: 'Command',
        detail: command.menu,
        icon: CommandIcon,
        shortcut: command.shortcut,
        run: () => runCommand(command),
      }),
    ),
  ...sessions.map(({ id, name, modified }) =>
    choice({
      label: name,
      kind: 'Session',
      detail: new Date(modified).toLocaleString(),
      icon: History,
      run: () => openSession(id),
    }),
  ),
];
