import type { Job } from '../jobs';
import { decodeRecord, encodeFileHeader, encodeRecord } from '../recording/codec';
import type { Recording } from '../recording/recording';
import type { SessionEdits } from '../recording/records';
import { maskRecord } from '../secrets/mask-record';
import { sessionIdHider } from '../secrets/session-ids';
import { Vault } from '../secrets/vault';
import { writePieces } from '../write-pieces';

const SLICE_BYTES = 4 << 20;
const NEEDS_A_LOOK = /session[-_]?id|"type":"state"/i;

/** The recording's records, a few megabytes of whole lines at a time. Damaged lines are left behind. */
function* slicesOf({ file, index: { records } }: Recording): Generator<[lines: string, share: number]> {
  const { offset, length, count } = records;
  for (let first = 1; file && first <= count;) {
    const start = offset.get(first);
    let end = start + length.get(first);
    for (first++; first <= count && offset.get(first) === end + 1 && end - start < SLICE_BYTES; first++)
      end += 1 + length.get(first);
    yield [file.read(start, end - start).toString(), (first - 1) / count];
  }
}

/** Writes a session as one file that may be shared. `vault` masks what became known as a secret after it was recorded. */
export async function saveAs(
  recording: Recording,
  edits: SessionEdits,
  vault: Vault,
  path: string,
  job: Job,
): Promise<void> {
  const sessionIds = new Vault();
  const policy = { vault: sessionIds, secretHeaders: new Set<string>(), hideSessionId: sessionIdHider(sessionIds) };
  for (const { sessionId } of recording.index.conversations) if (sessionId) policy.hideSessionId(sessionId);
  const isClean = (text: string) => !NEEDS_A_LOOK.test(text) && sessionIds.mask(vault.mask(text)) === text;
  const cleaned = (line: string): string[] => {
    const record = isClean(line) ? undefined : decodeRecord(line);
    if (!record) return [line];
    return record.type === 'state'
      ? []
      : [encodeRecord(maskRecord(maskRecord(record, policy), { ...policy, vault, hideSessionId: undefined }))];
  };

  function* pieces() {
    yield `${encodeFileHeader(new Date())}\n`;
    for (const [slice, share] of slicesOf(recording)) {
      const lines = isClean(slice) ? [slice] : slice.split('\n').flatMap(cleaned);
      job.progress = share;
      if (lines.length > 0) yield `${lines.join('\n')}\n`;
    }
    const state = encodeRecord({ type: 'state', time: Date.now(), connection: 0, state: edits });
    yield `${sessionIds.maskJson(vault.maskJson(state))}\n`;
  }
  await writePieces(path, pieces(), { signal: job.signal });
}
