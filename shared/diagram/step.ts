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
  /** The servers' names. The client is not among them. */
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

function answer(row: Row): Pick<Mark, 'shape' | 'text' | 'failed'> {
  const lost = row.state === 'failed' || row.state === 'timeout' || row.state === 'cancelled';
  const status = `${lost ? 'no answer: ' : row.state === 'error' ? 'error ' : ''}${statusLabel(row)}`;
  const duration = row.durationMs === undefined ? [] : [formatDuration(row.durationMs)];
  return {
    shape: lost ? 'lost' : 'response',
    text: [status === 'error error' ? 'error' : status, ...duration, ...(row.rules ?? [])].join(' · '),
    failed: isErrorState(row.state) || row.level === 'must',
  };
}

/** The steps' messages in the order in which they crossed the wire. */
export function sequenceOf(steps: Step[]): Sequence {
  const lanes = new Map<string, { lane: number; name: string }>();
  const placed = steps.flatMap((step): [place: number, mark: Mark][] => {
    const { row, began, ended } = step;
    const known = lanes.get(row.serverId) ?? { lane: lanes.size, name: plain(row.server) || 'server' };
    lanes.set(row.serverId, known);
    const toServer = row.direction === 'out';
    const common = { step, lane: known.lane, toServer };
    const first = opening(step);
    const own: [number, Mark][] = [[began, { ...common, ...first, text: plain(first.text) }]];
    if (row.note) own.push([began, { ...common, shape: 'note', text: plain(row.note, NOTE_CHARS), failed: false }]);
    if (first.shape === 'request' && row.state !== 'pending' && row.state !== 'none')
      own.push([ended ?? began, { ...common, toServer: !toServer, ...answer(row) }]);
    return own;
  });
  const marks = placed.sort(([a], [b]) => a - b).map(([, mark]) => mark);
  for (const [index, mark] of marks.entries()) {
    // An answer that does not follow its request says which one it is for.
    const apart = mark.toServer !== (mark.step.row.direction === 'out') && marks[index - 1]?.step !== mark.step;
    if (apart) mark.text += ` · ${titleOf(mark.step.row)}`;
  }
  return {
    lanes: Array.from(lanes.values(), ({ name }) => name),
    marks,
  };
}
