import { GitCompareArrows, X } from 'lucide-react';
import { formatCount, plural } from '#shared/format';
import { select } from '../../state/desk/store';
import { useSelectedServer } from './actions';
import { Badge, IconButton } from '../../ui';
import { dismissChanges, useChanges } from './changes';
import styles from './changes.module.css';

const TONES = { added: 'success', changed: 'warning', removed: 'danger' } as const;
const SHOWN_CHANGES = 200;

export function ChangeCount({ serverId }: { serverId: string }) {
  const count = useChanges(serverId)?.size;
  return (
    count && (
      <Badge tone="accent" title="Since an earlier connection">
        {plural(count, 'change')}
      </Badge>
    )
  );
}

export function ChangeMark({ serverId, id }: { serverId: string; id: string }) {
  const change = useChanges(serverId)?.get(id)?.change;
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
  const changes = useChanges(serverId);
  if (!changes) return null;
  return (
    <div role="status" aria-label="Changes since an earlier connection" className={styles.summary}>
      <GitCompareArrows />
      <span>Since an earlier connection</span>
      <ul>
        {[...changes].slice(0, SHOWN_CHANGES).map(([id, { kind, key, change }]) => (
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
        {changes.size > SHOWN_CHANGES && <li>and {formatCount(changes.size - SHOWN_CHANGES)} more</li>}
      </ul>
      <IconButton icon={X} label="Dismiss the changes" onClick={() => dismissChanges(serverId)} />
    </div>
  );
}
