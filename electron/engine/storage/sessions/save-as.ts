import type { Work } from '#shared/work';
import type { Gate } from '../../model/gate/gate';
import { SecretReporter, type Report } from '../../model/gate/report';
import { encodeFileHeader, encodeRecord } from '../../recording/codec';
import { maskWindowState } from '../../recording/masking/mask-typed';
import type { Recording } from '../../recording/recording';
import type { SessionEdits } from '../../recording/records';
import type { Operation } from '../../system/operation';
import { writePieces } from '../../system/write-pieces';

const SLICE_BYTES = 1 << 20;
/** What the person had added when an earlier file was saved. */
const EARLIER_STATE = /(?<=^|\n)\{"type":"state"[^\n]*\n/g;

/** The recording's records, a megabyte of whole lines at a time. Damaged lines are left behind. */
function* slicesOf({ file, offset, length, count }: Recording): Generator<[lines: string, share: number]> {
  for (let first = 1; file && first <= count;) {
    const start = offset.get(first);
    let end = start + length.get(first);
    for (first++; first <= count && offset.get(first) === end + 1 && end - start < SLICE_BYTES; first++)
      end += 1 + length.get(first);
    yield [file.read(start, end - start).toString(), (first - 1) / count];
  }
}

const shareableEdits = ({ name, servers, notes, windowState }: SessionEdits, gate: Gate): SessionEdits => ({
  name: name && gate.text(name),
  servers: servers?.map((server) => gate.server(server)),
  notes: notes && Object.fromEntries(Object.entries(notes).map(([row, note]) => [row, gate.text(note)])),
  windowState: windowState && gate.text(maskWindowState(windowState, gate.vault)),
});

/** What `saveAs` would mask, and what it would show that deserves a look. */
export function* reportOnSession(gate: Gate, edits: SessionEdits): Work<Report> {
  const reporter = new SecretReporter(gate);
  yield* reporter.records();
  reporter.edits(shareableEdits(edits, gate));
  return reporter.report;
}

/** Writes a session as one file that may be shared. */
export async function saveAs(gate: Gate, edits: SessionEdits, path: string, operation: Operation): Promise<void> {
  const state = shareableEdits(edits, gate);
  function* pieces() {
    yield `${encodeFileHeader(new Date())}\n`;
    for (const [slice, share] of slicesOf(gate.log.recording)) {
      operation.showShare(share);
      yield `${gate.lines(slice)}\n`.replace(EARLIER_STATE, '');
    }
    yield `${encodeRecord({ type: 'state', time: Date.now(), connection: 0, state })}\n`;
  }
  await writePieces(path, pieces(), { signal: operation.signal });
}
