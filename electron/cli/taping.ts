import { isResumable, lastOpened, recordedSession } from '../engine/protocol/resume';
import { Tape } from '../engine/recording/tape';
import { sessionIdHider } from '../engine/secrets/session-ids';
import { EXIT_FAILURE, reportProblem } from './output';
import type { ReadyServer } from './ready-server';
import { openRecording } from './record-file';

/** Where a command's traffic goes, and the session in that file which it can carry on. */
export async function openTaping({ config, shown, vault, options }: ReadyServer) {
  const recording = await openRecording(options);
  const earlier = lastOpened(recording, config.id) ?? lastOpened(recording);
  const resumed = config.target.kind === 'url' && isResumable(earlier) ? earlier : undefined;
  const session = resumed && recordedSession(recording, resumed);
  const recorder = { recording, vault, hideSessionId: recording.file && sessionIdHider(vault) };
  // Under the same id, the file shows one server and not one for each command.
  const id = earlier?.server.target.kind === config.target.kind ? earlier.server.id : shown.id;
  let resumes = resumed?.number;
  return {
    recording,
    earlier,
    session,
    /** Only the first carries on the session. */
    newTape: (): Tape => {
      const tape = new Tape(recorder, config, { shown: { ...shown, id }, resumes });
      resumes = undefined;
      return tape;
    },
    close: (): void => {
      recording.close();
      if (recording.file?.writeError) reportProblem(recording.file.writeError, EXIT_FAILURE);
    },
  };
}
