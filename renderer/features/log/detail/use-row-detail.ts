import type { RowDetail } from '#shared/log/rows';
import { engine } from '../../../state/engine';
import { restAfter, rowsVersion, useEngineQuery, type Query } from '../../../state/queries';

/** A late answer can still reach a request that timed out, and a status a notification that was posted. */
const mayChange = ({ row, response }: RowDetail) =>
  row.state === 'pending' || row.kind === 'http' || (!response && (row.kind === 'request' || row.direction === 'out'));

/** The row's detail, kept fresh a few times a second at most. The row before it stands until the first answer. */
export const useRowDetail = (rowId: number): Query<RowDetail> =>
  useEngineQuery(['detail', rowId, 'live'], () => engine.detail(rowId), {
    versionOf: rowsVersion,
    restMs: (detail, tookMs) => mayChange(detail) && restAfter(tookMs),
  });
