import { Command as CommandIcon, History, Play, Server, type LucideIcon } from 'lucide-react';
import type { Library } from '#shared/api/library';
import { listId, type EntryLists, type ServerState } from '#shared/api/servers';
import type { SessionSummary } from '#shared/api/sessions';
import { clip } from '#shared/format';
import { newServer } from '#shared/servers/target';
import { LIST_KINDS } from '#shared/wire/lists';
import { commands } from '../../state/commands/table';
import { select, type EntryRef } from '../../state/desk/store';
import { focusEntry } from '../../features/entry/focus';
import { KIND_ICONS, KIND_WORDS } from '../../features/entry/kinds';
import { callCommands } from '../../features/library/commands';
import { runSavedCall } from '../../features/library/run-call';
import { connect } from '../../features/servers/actions';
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

function openEntry(at: EntryRef) {
  select(at);
  focusEntry(at);
}

const entryChoices = ({ config: { id: serverId, name } }: ServerState, lists: EntryLists, alone: boolean) =>
  LIST_KINDS.flatMap((kind) =>
    (lists[listId(serverId, kind)] ?? []).map(({ key, title, summary = title }) =>
      choice({
        label: key,
        kind: KIND_WORDS[kind].noun,
        detail: [!alone && name, summary && clip(summary, SEARCHED_CHARS)].filter(Boolean).join(' · '),
        icon: KIND_ICONS[kind],
        run: () => openEntry({ serverId, kind, key }),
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
  ...commands
    .filter((command) => command !== paletteCommand && !callCommands.includes(command) && (command.enabled?.() ?? true))
    .map(({ title, menu, shortcut, run }) =>
      choice({ label: title, kind: 'Command', detail: menu, icon: CommandIcon, shortcut, run }),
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
