import type { RowTable } from '../index/tables';

/** Whether the row's duration is the server's. A gateway's error page holds no JSON-RPC response, and still counts. */
export function isAnswered(rows: RowTable, row: number): boolean {
  const state = rows.state(row);
  if (state === 'failed') return rows.httpStatus.get(row) >= 300;
  return state === 'ok' || state === 'error' || state === 'tool-error' || state === 'input-required';
}
