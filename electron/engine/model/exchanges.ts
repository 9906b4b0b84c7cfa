// The log as HTTP exchanges. One exchange may stream the messages of many rows.
import type { WireRecord } from '../recording/records';
import type { Log } from './log';

/** The rows of the exchanges that carried these rows, in order. */
export function exchangesOf({ index: { rows, records } }: Log, chosen: number[]): number[] {
  const carriers = chosen.flatMap((row) => [
    row,
    records.streamRow.get(rows.message.get(row)),
    records.streamRow.get(rows.response.get(row)),
  ]);
  return [...new Set(carriers)].filter((row) => rows.isExchange(row)).sort((a, b) => a - b);
}

/** The records of each exchange, in one pass over the index. */
export function* recordsOfExchanges(log: Log, exchanges: number[]): Generator<WireRecord[]> {
  const { rows, records } = log.index;
  const next = new Uint32Array(log.recording.count + 1);
  const following = new Uint32Array(rows.count + 1);
  for (let number = log.recording.count; number > 0; number--) {
    const row = records.streamRow.get(number) || records.row.get(number);
    next[number] = following[row] ?? 0;
    following[row] = number;
  }
  for (const row of exchanges) {
    const own: WireRecord[] = [];
    for (let number = rows.requestHead.get(row); number; number = next[number] ?? 0) {
      const record = log.read(number);
      if (record) own.push(record);
    }
    yield own;
  }
}
