import { Radio, X } from 'lucide-react';
import { useState } from 'react';
import type { TapRun } from '#shared/api/tap';
import { engine, useWorkspace } from '../../state/engine';
import { askAgain, useEngineQuery } from '../../state/queries';
import { openSession } from './actions';
import { Button, IconButton } from '../../ui';
import styles from './sessions.module.css';

const MAX_OFFERS = 3;

/** The newest run of each tapped server that was live when the window opened, or has begun since. */
function useNewRuns(): [TapRun[], (done: TapRun[]) => void] {
  const [runs, setRuns] = useState<TapRun[]>();
  const [settled, setSettled] = useState<string[]>([]);
  const settle = (done: TapRun[]) => setSettled((ids) => [...ids, ...done.map(({ sessionId }) => sessionId)]);
  const known = runs?.map(({ sessionId }) => sessionId);
  useEngineQuery(['tapRuns', known], async () => {
    const found = await engine.tapRuns(known);
    if (known) askAgain('sessions');
    else settle(found.filter(({ live }) => !live));
    setRuns(found);
  });
  return [runs?.filter(({ sessionId }) => !settled.includes(sessionId)) ?? [], settle];
}

export function TapOffers() {
  const [runs, settle] = useNewRuns();
  const openId = useWorkspace(({ session }) => session?.id);
  const shownServerId = useWorkspace(({ servers }) => servers[0]?.config.id);
  const opened = runs.filter(({ sessionId }) => sessionId === openId);
  if (opened.length > 0) settle(opened);
  if (runs.length === 0) return null;
  return (
    <div role="status" aria-label="Tapped runs" className={styles.offers}>
      <Radio />
      {runs.slice(0, MAX_OFFERS).map(({ sessionId, serverId, name, started }) => (
        <span key={serverId}>
          <span>
            A host {serverId === shownServerId ? 'restarted' : 'started'} <b>{name}</b> at{' '}
            {new Date(started).toLocaleTimeString()}.
          </span>
          <Button
            size="small"
            variant="primary"
            aria-label={`Show the new run of ${name}`}
            onClick={() => openSession(sessionId)}
          >
            Show
          </Button>
        </span>
      ))}
      {runs.length > MAX_OFFERS && <span>{runs.length - MAX_OFFERS} more under Sessions.</span>}
      <IconButton icon={X} label="Dismiss the tapped runs" onClick={() => settle(runs)} />
    </div>
  );
}
