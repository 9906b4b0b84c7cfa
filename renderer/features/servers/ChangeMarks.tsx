import { GitCompareArrows, X } from 'lucide-react';
import type { EntryChange } from '#shared/api/servers';
import { formatCount, plural } from '#shared/format';
import { engine, useWorkspace } from '../../state/engine';
import { askAgain, useEngineQuery } from '../../state/queries';
import { entryId, select } from '../../state/window-state';
import { useSelectedServer } from '../../state/servers';
import { Badge, IconButton } from '../../ui';
import styles from './changes.module.css';

const TONES = { added: 'success', changed: 'warning', removed: 'danger' } as const;
const SHOWN_CHANGES = 200;

export type Changes = Map<string, EntryChange & { serverId: string }>;

/** How the servers' lists differ from those of an earlier connection, by `entryId`. */
export function useChanges(): Changes {
  const servers = useWorkspace((workspace) => workspace.servers);
  const settled = servers.map(({ config, lists }) => [
    config.id,
    Object.values(lists).flatMap(({ version, problem, growing }) => (growing ? [] : [version, problem])),
  ]);
  const { data } = useEngineQuery(['changes', settled], async () => {
    const changesOf = async (serverId: string) =>
      (await engine.changes(serverId)).map((change) => ({ ...change, serverId }));
    const all = await Promise.all(servers.map(({ config }) => changesOf(config.id)));
    return new Map(all.flat().map((change) => [entryId(change), change]));
  });
  return data ?? new Map();
}

const changesTo = (serverId: string | undefined, changes: Changes) =>
  [...changes].filter(([, change]) => change.serverId === serverId);

export function ChangeCount({ serverId, changes }: { serverId: string; changes: Changes }) {
  const count = changesTo(serverId, changes).length || undefined;
  return (
    count && (
      <Badge tone="accent" title="Since an earlier connection">
        {plural(count, 'change')}
      </Badge>
    )
  );
}

export function ChangeMark({ change }: { change: EntryChange['change'] | undefined }) {
  return (
    change && (
      <Badge tone={TONES[change]} className={styles.mark}>
        {change}
      </Badge>
    )
  );
}

/** For the selected server. Removed entries show only here, since the tree no longer has them. */
export function ChangeSummary() {
  const serverId = useSelectedServer()?.config.id ?? '';
  const changes = changesTo(serverId, useChanges());
  if (changes.length === 0) return null;
  const dismiss = () => engine.dismissChanges(serverId).then(() => askAgain('changes'));
  return (
    <div role="status" aria-label="Changes since an earlier connection" className={styles.summary}>
      <GitCompareArrows />
      <span>Since an earlier connection</span>
      <ul>
        {changes.slice(0, SHOWN_CHANGES).map(([id, { kind, key, change }]) => (
          <li key={id}>
            <Badge tone={TONES[change]}>{change}</Badge>{' '}
            <button
              type="button"
              title={`In ${kind}`}
              disabled={change === 'removed'}
              onClick={() => select({ serverId, kind, key })}
            >
              <code>{key}</code>
            </button>
          </li>
        ))}
        {changes.length > SHOWN_CHANGES && <li>and {formatCount(changes.length - SHOWN_CHANGES)} more</li>}
      </ul>
      <IconButton icon={X} label="Dismiss the changes" onClick={dismiss} />
    </div>
  );
}
