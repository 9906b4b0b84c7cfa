import type { RowDetail } from '#shared/log/rows';
import { engine } from '../../../state/engine';
import { rowsVersion, useEngineQuery, type Query } from '../../../state/queries';

const MIN_REST_MS = 200;
/** Rests this many times as long as the last answer took, so that a huge row cannot keep the engine busy. */
const REST_FACTOR = 10;

/** A late answer can still reach a request that timed out, and a status a notification that was posted. */
const mayChange = ({ row, response }: RowDetail) =>
  row.state === 'pending' || row.kind === 'http' || (!response && (row.kind === 'request' || row.direction === 'out'));

/** The row's detail, kept fresh a few times a second at most. The row before it stands until the first answer. */
export const useRowDetail = (rowId: number): Query<RowDetail> =>
  useEngineQuery(['detail', rowId, 'live'], () => engine.detail(rowId), {
    versionOf: rowsVersion,
    restMs: (detail, tookMs) => mayChange(detail) && Math.max(MIN_REST_MS, REST_FACTOR * tookMs),
  });
