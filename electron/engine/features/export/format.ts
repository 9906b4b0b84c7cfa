import type { GatedLog } from '../../model/gate/gated-log';
import type { SessionEdits } from '../../recording/records';

import type { Held } from '../../model/gate/report';

export interface Format {
  /** With `previews`, it holds only the start of each message. */
  holds: (Held | 'previews')[];
  /** The rows that the format writes for the chosen ones. It reads the index only. */
  select(log: GatedLog, rows: number[]): number[];
  /** What to say when it selects none. */
  nothing: string;
  /** The file, a few lines at a time, each piece without its last line break. */
  write(log: GatedLog, selected: number[], notes?: SessionEdits['notes']): Iterable<string>;
}
