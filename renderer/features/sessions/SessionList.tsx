import { Download, FolderOpen, History, Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { SessionSummary } from '#shared/api/sessions';
import { isTapSession } from '#shared/api/tap';
import { formatBytes } from '#shared/format';
import { buttonFor, runCommand } from '../../state/command';
import { engine, useLogState, useWorkspace } from '../../state/engine';
import { useEngineQuery } from '../../state/queries';
import { Item, Section } from '../../state/views/Section';
import { Badge, IconButton, QuietButton, toastError, type MenuItem } from '../../ui';
import { deleteSession, openSession, renameSession, saveSessionAs } from './actions';
import { newCommand, openCommand, saveAsCommand } from './commands';

/** Sizes grow and other processes record, and the engine announces neither. */
const REFRESH_MS = 5000;
const PAGE = 20;

function useSessions(): SessionSummary[] {
  const open = useWorkspace(({ session }) => session);
  const hasRows = useLogState(({ total }) => total > 0);
  return useEngineQuery(['sessions', open, hasRows], () => engine.sessions(), { restMs: () => REFRESH_MS }).data ?? [];
}

function formatDate(time: number): string {
  const date = new Date(time);
  const thisYear = date.getFullYear() === new Date().getFullYear();
  return date.toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    ...(thisYear ? { hour: 'numeric', minute: '2-digit' } : { year: 'numeric' }),
  });
}

function SessionRow({ session, current }: { session: SessionSummary; current: boolean }) {
  const { id, name, modified, bytes, servers, source, live } = session;
  const serverNames = [...new Set(servers)].join(', ');
  const facts = [formatDate(modified), formatBytes(bytes), serverNames !== name && serverNames]
    .filter(Boolean)
    .join(' · ');
  const items: MenuItem[] = [
    { label: 'Rename…', icon: Pencil, run: () => renameSession(session) },
    ...(current ? [{ label: 'Save As…', icon: Download, run: saveSessionAs }] : []),
    { label: source ? 'Take Off the List…' : 'Delete…', icon: Trash2, danger: true, run: () => deleteSession(session) },
  ];
  return (
    <Item
      icon={History}
      name={name}
      aria-current={current}
      title={[name, facts, source].filter(Boolean).join('\n')}
      menuLabel={`Session actions: ${name}`}
      menu={items}
      onClick={() => void openSession(id).catch(toastError)}
    >
      {live && (
        <Badge tone="success" title="Another process is writing it">
          live
        </Badge>
      )}
      {!live && isTapSession(id) && <Badge title="Recorded between a host and its server">tap</Badge>}
      {source && <Badge>file</Badge>}
      <small>{facts}</small>
    </Item>
  );
}

function SessionList({ sessions, first }: { sessions: SessionSummary[]; first: number }) {
  const openId = useWorkspace(({ session }) => session?.id);
  const [shown, setShown] = useState(first);
  return (
    <>
      {sessions.slice(0, shown).map((session) => (
        <SessionRow key={session.id} session={session} current={session.id === openId} />
      ))}
      {sessions.length > shown && (
        <li>
          <QuietButton onClick={() => setShown(shown + PAGE)}>Show older sessions</QuietButton>
        </li>
      )}
    </>
  );
}

const BUTTONS = [
  { icon: Download, label: 'Save the session as a file', command: saveAsCommand },
  { icon: FolderOpen, label: 'Open a session file', command: openCommand },
  { icon: Plus, label: 'Start an empty session', command: newCommand },
];

export function SessionsSection() {
  const sessions = useSessions();
  const actions = BUTTONS.map(({ command, ...button }) => (
    <IconButton key={command.id} {...button} {...buttonFor(command)} />
  ));
  return (
    <Section title="Sessions" count={sessions.length} preference="sessions" chrome actions={actions}>
      <SessionList sessions={sessions} first={PAGE} />
    </Section>
  );
}

export function RecentSessions() {
  const sessions = useSessions();
  const open = (
    <QuietButton icon={FolderOpen} onClick={() => runCommand(openCommand)}>
      Open a session file…
    </QuietButton>
  );
  return (
    <Section title="Recent sessions" count={sessions.length} chrome actions={open}>
      <SessionList sessions={sessions} first={5} />
    </Section>
  );
}
