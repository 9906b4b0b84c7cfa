import type { Step } from '#shared/diagram/step';
import type { SessionEdits } from '../../recording/records';
import type { Log } from '../log';
import { partOf } from '../payloads';
import { rowAt } from './rows';

interface RowList {
  count: number;
  rowAt(position: number): number;
}

/** Of all sign-in traffic, only the request for the resource's own metadata goes to the MCP server. */
function authHostOf(log: Log, row: number): string | undefined {
  const { index } = log;
  const head = index.rows.kind(row) === 'http' ? partOf(log, row, 'requestHead') : undefined;
  if (head?.purpose !== 'auth' || !head.url || !URL.canParse(head.url)) return undefined;
  const { origin, host, pathname } = new URL(head.url);
  const own = index.conversationOf(row)?.urlOrigin ?? origin;
  return origin === own && pathname.includes('/.well-known/oauth-protected-resource') ? undefined : host;
}

/** A list of rows read as the steps of a diagram. It keeps no index: finding a step costs only that step's rows. */
export class Steps {
  constructor(
    private readonly log: Log,
    private readonly list: RowList,
    private readonly notes: NonNullable<SessionEdits['notes']> = {},
  ) {}

  /** The position of the last row, going that way, that folds into one step with the row at `position`. */
  edge(position: number, way: 1 | -1): number {
    const { list, notes } = this;
    const { rows } = this.log.index;
    const row = list.rowAt(position);
    const kind = rows.kind(row);
    if (kind === 'request' || kind === 'response' || kind === 'http' || kind === 'event' || notes[row]) return position;
    const [method, name, connection] = [rows.method, rows.name, rows.connection].map((column) => column.get(row));
    const parent = rows.parentOf(row);
    const direction = rows.direction(row);
    const state = rows.state(row);
    const folds = (other: number) =>
      rows.method.get(other) === method &&
      rows.name.get(other) === name &&
      rows.connection.get(other) === connection &&
      rows.parentOf(other) === parent &&
      rows.kind(other) === kind &&
      rows.direction(other) === direction &&
      rows.state(other) === state &&
      !notes[other];
    let edge = position;
    for (let next = edge + way; next >= 0 && next < list.count && folds(list.rowAt(next)); next += way) edge = next;
    return edge;
  }

  /** Where the step `distance` steps away from the one at `position` begins. It stops at either end. */
  move(position: number, distance: number): number {
    let start = this.edge(position, -1);
    for (let left = distance; left < 0 && start > 0; left++) start = this.edge(start - 1, -1);
    for (let left = distance; left > 0; left--) {
      const next = this.edge(start, 1) + 1;
      if (next >= this.list.count) break;
      start = next;
    }
    return start;
  }

  /** At most `count` steps, of which the first begins at `start`. */
  read(start: number, count: number): Step[] {
    const { rows } = this.log.index;
    const steps: Step[] = [];
    for (let position = start; position < this.list.count && steps.length < count;) {
      const id = this.list.rowAt(position);
      const last = this.edge(position, 1);
      const [response, failure] = [rows.response.get(id), rows.failure.get(id)];
      steps.push({
        row: { ...rowAt(this.log, id), note: this.notes[id] },
        lastId: this.list.rowAt(last),
        count: last - position + 1,
        began: rows.firstRecord(id),
        ended: response || failure || rows.responseHead.get(id) || undefined,
        abandoned: rows.state(id) === 'cancelled' && response > 0 && failure > response ? failure : undefined,
        authHost: authHostOf(this.log, id),
      });
      position = last + 1;
    }
    return steps;
  }
}
