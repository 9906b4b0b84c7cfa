import { clip, formatCount, formatDuration } from '../format';
import { isErrorState, statusLabel, type Row } from '../log/rows';

/** One exchange: a row of the log, or a run of like rows of which `row` is the first. */
export interface Step {
  row: Row;
  lastId: number;
  count: number;
  /** The places in the recording of its first message and of its answer, since exchanges may overlap. */
  began: number;
  ended?: number;
  /** Where the call was cancelled, if the server had answered it with a request for input. */
  abandoned?: number;
  /** The host of the authorization server, for a request that went there. */
  authHost?: string;
}

/** One line of the diagram. */
export interface Mark {
  step: Step;
  lane: number;
  shape: 'request' | 'response' | 'notification' | 'lost' | 'remark' | 'note';
  toServer: boolean;
  text: string;
  failed: boolean;
}

export interface Sequence {
  /** The names of the MCP and authorization servers. The client is not among them. */
  lanes: string[];
  marks: Mark[];
}

const NOTE_CHARS = 500;
const LABEL_CHARS = 200;

/** Without line breaks, what XML forbids, and what would reorder the text round it. */
const plain = (text: string, length = LABEL_CHARS): string =>
  clip(
    text
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .replace(/[\p{Cs}\p{Bidi_Control}\p{Noncharacter_Code_Point}]/gu, '\ufffd')
      .trim(),
    length,
  );

export const titleOf = ({ method, name }: Row): string => plain(`${method} ${name}`);

/** Who is at the other end of the step. */
export const partyOf = ({ row, authHost }: Step): string =>
  plain(authHost === undefined ? row.server : `sign-in ${authHost}`) || 'server';

function opening({ row, count }: Step): Pick<Mark, 'shape' | 'text' | 'failed'> {
  const times = count > 1 ? `${formatCount(count)} × ` : '';
  const failed = row.level === 'must';
  switch (row.kind) {
    case 'event':
      return { shape: 'remark', text: row.preview || row.method, failed: failed || row.method === 'error' };
    case 'stderr':
      return { shape: 'remark', text: `${times}stderr: ${row.preview}`, failed };
    case 'stray':
      return { shape: 'lost', text: `${times}not JSON-RPC: ${row.preview}`, failed: true };
    case 'response':
      return { shape: 'response', text: `response to no request ${statusLabel(row)}`, failed: true };
    case 'request':
    case 'http':
      return { shape: 'request', text: titleOf(row), failed: false };
    case 'notification':
    case 'sse':
      return { shape: 'notification', text: times + titleOf(row), failed: failed || isErrorState(row.state) };
  }
}

/** A refused probe or a redirect is no error and has no state, but it is an answer. */
const isRefused = ({ errorCode, httpStatus = 0 }: Row): boolean => errorCode !== undefined || httpStatus >= 300;

function hasAnswer(row: Row): boolean {
  if (row.kind !== 'request' && row.kind !== 'http') return row.direction === 'out' && isRefused(row);
  return row.state !== 'pending' && (row.state !== 'none' || isRefused(row));
}

function statusOf(row: Row): { lost: boolean; status: string } {
  const { state, errorCode, httpStatus = 0 } = row;
  const gaveUp = state === 'timeout' || state === 'cancelled';
  if (gaveUp || (state === 'failed' && !isRefused(row)))
    return { lost: true, status: `no answer: ${statusLabel(row)}` };
  const refusal = [httpStatus >= 300 && `HTTP ${httpStatus}`, errorCode !== undefined && `error ${errorCode}`];
  return { lost: false, status: refusal.filter(Boolean).join(', ') || statusLabel(row) };
}

function answer(row: Row): Pick<Mark, 'shape' | 'text' | 'failed'> {
  const { lost, status } = statusOf(row);
  const duration = row.durationMs === undefined ? [] : [formatDuration(row.durationMs)];
  return {
    shape: lost ? 'lost' : 'response',
    text: [status, ...duration, ...(row.rules ?? [])].join(' · '),
    failed: isErrorState(row.state) || row.level === 'must',
  };
}

/** The steps' messages in the order in which they crossed the wire. */
export function sequenceOf(steps: Step[]): Sequence {
  const lanes = new Map<string, { lane: number; name: string }>();
  const placed = steps.flatMap((step): [place: number, mark: Mark][] => {
    const { row, began, ended = began, abandoned, authHost } = step;
    const key = authHost ?? row.serverId;
    const known = lanes.get(key) ?? { lane: lanes.size, name: partyOf(step) };
    lanes.set(key, known);
    const toServer = row.direction === 'out';
    const common = { step, lane: known.lane, toServer };
    const first = opening(step);
    const own: [number, Mark][] = [[began, { ...common, ...first, text: plain(first.text) }]];
    if (row.note) own.push([began, { ...common, shape: 'note', text: plain(row.note, NOTE_CHARS), failed: false }]);
    const answered: Row = abandoned ? { ...row, state: 'input-required' } : row;
    if (hasAnswer(row)) own.push([ended, { ...common, toServer: !toServer, ...answer(answered) }]);
    if (abandoned)
      own.push([abandoned, { ...common, shape: 'remark', text: `cancelled: ${titleOf(row)}`, failed: false }]);
    return own;
  });
  const marks = placed.sort(([a], [b]) => a - b).map(([, mark]) => mark);
  for (const [index, mark] of marks.entries()) {
    // An answer that does not follow its request says which one it is for.
    const apart = mark.toServer !== (mark.step.row.direction === 'out') && marks[index - 1]?.step !== mark.step;
    if (apart) mark.text += ` · ${titleOf(mark.step.row)}`;
  }
  return { lanes: Array.from(lanes.values(), ({ name }) => name), marks };
}
