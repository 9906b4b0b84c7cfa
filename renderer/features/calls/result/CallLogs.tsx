import { engine, useLogState } from '../../../state/engine';
import { revealRow } from '../../../state/log/view';
import { useEngineQuery } from '../../../state/queries';
import styles from './result.module.css';

/** The log messages that the server sent during a call. Each leads to its row. */
export function CallLogs({ rowId, running }: { rowId: number; running: boolean }) {
  const total = useLogState((log) => running && log.total);
  const { data: rows = [] } = useEngineQuery(['callLogs', rowId, total], () => engine.callLogs(rowId));
  if (rows.length === 0) return null;
  return (
    <div role="log" aria-label="Log messages" className={styles.logs}>
      <div>
        {rows.map(({ id, name, preview }) => (
          <button key={id} type="button" title="Go to its row" onClick={() => revealRow(id)}>
            <span data-level={name}>{name}</span>
            {preview}
          </button>
        ))}
      </div>
    </div>
  );
}
