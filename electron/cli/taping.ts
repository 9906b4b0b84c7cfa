import { errorMessage } from '#shared/format';
import { isResumable, lastOpened, recordedSession } from '../engine/client/resume';
import { Recorder } from '../engine/recording/recorder';
import { sessionIdHider } from '../engine/recording/masking/session-ids';
import { warn } from './output';
import type { ReadyServer } from './ready-server';
import { openRecording } from './record-file';

const warnOfUnkeptId = (error: unknown): void =>
  warn(`The session id could not be kept, so --resume will not continue this session. ${errorMessage(error)}`);

/** Where a command's traffic goes, and the session in that file which it can carry on. */
export async function openTaping(server: ReadyServer) {
  const { config, shown, vault, options } = server;
  const recording = await openRecording(options);
  vault.table.isTaken = recording.hasMaskNamed;
  const finishing = recording.file && (await import('./finish-recording'));
  let closed = false;
  const earlier = lastOpened(recording, config.id) ?? lastOpened(recording);
  const resumed = config.target.kind === 'url' && isResumable(earlier) ? earlier : undefined;
  const session = resumed && recordedSession(recording, resumed);
  const sink = { recording, vault, hideSessionId: recording.file && sessionIdHider(vault, warnOfUnkeptId) };
  const close = (): void => {
    if (!closed && sink.hideSessionId) finishing?.finishRecording(recording, server, sink.hideSessionId);
    closed = true;
    recording.close();
  };
  // A signal ends a command without closing, and the file must not keep a secret that came to light meanwhile.
  process.prependOnceListener('exit', close);
  // Under the same id, the file shows one server and not one for each command.
  const id = earlier?.server.target.kind === config.target.kind ? earlier.server.id : shown.id;
  let resumes = resumed?.number;
  return {
    recording,
    earlier,
    session,
    /** Only the first carries on the session. */
    newRecorder: (): Recorder => {
      const recorder = new Recorder(sink, config, { shown: { ...shown, id }, resumes });
      resumes = undefined;
      return recorder;
    },
    close,
  };
}
