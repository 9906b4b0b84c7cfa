import { Download, Pencil, Trash2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { SessionSummary } from '#shared/api/sessions';
import { isTapSession } from '#shared/api/tap';
import { formatBytes } from '#shared/format';
import { engine, useEngineQuery, useLogState, useWorkspace } from '../../state/engine';
import { Badge, Button, Menu, toastError, type MenuItem } from '../../ui';
import { deleteSession, openSession, renameSession, saveSessionAs, useSessionEdits } from './actions';
import styles from './sessions.module.css';

/** Sizes grow and other processes record, and the engine announces neither. */
const REFRESH_MS = 5000;
const PAGE = 20;

export function useSessions(): SessionSummary[] {
  const open = useWorkspace(({ session }) => session);
  const hasRows = useLogState(({ total }) => total > 0);
  const edits = useSessionEdits();
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTick(Date.now()), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return useEngineQuery(() => engine.sessions(), [open, hasRows, edits, tick]).data ?? [];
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
    <li>
      <button
        type="button"
        aria-current={current}
        title={[name, facts, source].filter(Boolean).join('\n')}
        onClick={() => void openSession(id).catch(toastError)}
      >
        <b>{name}</b> <small>{facts}</small>
      </button>
      {live && (
        <Badge tone="success" title="Another process is writing it">
          live
        </Badge>
      )}
      {!live && isTapSession(id) && <Badge title="Recorded between a host and its server">tap</Badge>}
      {source && <Badge>file</Badge>}
      <Menu label={`Session actions: ${name}`} items={items} />
    </li>
  );
}

export function SessionList({ sessions, first }: { sessions: SessionSummary[]; first: number }) {
  const openId = useWorkspace(({ session }) => session?.id);
  const [shown, setShown] = useState(first);
  return (
    <ul className={styles.list}>
      {sessions.slice(0, shown).map((session) => (
        <SessionRow key={session.id} session={session} current={session.id === openId} />
      ))}
      {sessions.length > shown && (
        <li>
          <Button variant="ghost" size="small" onClick={() => setShown(shown + PAGE)}>
            Show older sessions
          </Button>
        </li>
      )}
    </ul>
  );
}
