import type { SessionEdits } from '../../recording/records';
import type { GatedLog } from '../../model/gate/gated-log';

export interface Format {
  /** What it holds besides the messages of its rows. With `previews`, it holds only the start of each. */
  holds: ('settings' | 'request heads' | 'response heads' | 'previews')[];
  /** The rows that the format writes for the chosen ones. It reads the index only. */
  select(log: GatedLog, rows: number[]): number[];
  /** What to say when it selects none. */
  nothing: string;
  /** The file, a few lines at a time, each piece without its last line break. */
  write(log: GatedLog, selected: number[], notes?: SessionEdits['notes']): Iterable<string>;
}
