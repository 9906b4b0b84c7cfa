import { GitCompareArrows, X } from 'lucide-react';
import type { EntryChange } from '#shared/api/servers';
import { formatCount, plural } from '#shared/format';
import { engine } from '../../state/engine';
import { askAgain } from '../../state/queries';
import { select } from '../../state/window-state';
import { useSelectedServer } from '../../state/servers';
import { Badge, IconButton } from '../../ui';
import { changesTo, useChanges, type Changes } from './changes';
import styles from './changes.module.css';

const TONES = { added: 'success', changed: 'warning', removed: 'danger' } as const;
const SHOWN_CHANGES = 200;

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
