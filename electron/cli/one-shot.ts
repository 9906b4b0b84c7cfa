import { constants } from 'node:os';
import { prettyJson } from '#shared/json/layout';
import { syntaxProblem } from '#shared/json/syntax';
import type { ServerConfig } from '#shared/servers/config';
import { failureOf, failureText } from '../engine/failure';
import { Connection } from '../engine/protocol/connection';
import { isServerRefusal } from '../engine/protocol/negotiate';
import { freshStartNote, isResumable, lastOpened, recordedSession } from '../engine/protocol/resume';
import type { Recording } from '../engine/recording/recording';
import { Tape } from '../engine/recording/tape';
import { sessionIdHider } from '../engine/secrets/session-ids';
import { Vault } from '../engine/secrets/vault';
import { settlesWithin } from '../engine/waiting';
import { onStopSignal } from '../launch/signals';
import { mentionFindings } from './findings';
import { EXIT_FAILURE, EXIT_PROBLEM, print, reportProblem, warn } from './output';
import { readyServer } from './ready-server';
import { openRecording } from './record-file';
import type { TargetArguments } from './target';

/** Some servers hold back the head of the GET stream until its first event. */
const STREAM_WAIT_MS = 100;

/** A JSON argument, or standard input for `-`. */
export async function readJsonArgument(argument: string): Promise<string> {
  const json = argument === '-' ? await (await import('node:stream/consumers')).text(process.stdin) : argument;
  const problem = syntaxProblem(json);
  if (problem) throw new Error(`That is not valid JSON: ${problem}. In a shell, put single quotes round it.`);
  return json;
}

export const printJson = (text: string): Promise<void> => print(prettyJson(text));

/** Connects, does `work`, and leaves nothing running, also on an error or a signal. */
export async function withConnection(
  args: TargetArguments,
  work: (connection: Connection, recording: Recording) => Promise<void>,
  create = (config: ServerConfig, tape: Tape) => new Connection(config, tape),
): Promise<void> {
  const vault = new Vault();
  const { config, shown } = await readyServer(args, vault);
  // Nobody is there to answer a question.
  config.options.capabilities = config.options.capabilities.filter(
    (name) => name === 'tasks' || (name === 'roots' && config.options.roots.length > 0),
  );
  const recording = await openRecording(args.options);
  const earlier = lastOpened(recording, config.id) ?? lastOpened(recording);
  const resumed = config.target.kind === 'url' && isResumable(earlier) ? earlier : undefined;
  const session = resumed && recordedSession(recording, resumed);
  const recorder = { recording, vault, hideSessionId: recording.file && sessionIdHider(vault) };
  // Under the same id, the file shows one server and not one for each command.
  const tape = new Tape(recorder, config, {
    shown: { ...shown, id: earlier?.server.target.kind === config.target.kind ? earlier.server.id : shown.id },
    resumes: resumed?.number,
  });
  const fresh = earlier && freshStartNote(earlier, config);
  if (fresh) {
    tape.note(fresh);
    warn(fresh);
  }
  const connection = create(config, tape);
  connection.channel.lastId = earlier?.lastId ?? 0;
  const disconnect = () => connection.close({ endSession: !recording.file });
  const closeRecording = () => {
    recording.close();
    if (recording.file?.writeError) reportProblem(recording.file.writeError, EXIT_FAILURE);
  };
  onStopSignal(
    (signal) =>
      void disconnect()
        .then(closeRecording)
        .finally(() => process.exit(128 + constants.signals[signal])),
  );
  try {
    await connection.open(session);
    if (recording.file) await settlesWithin(connection.openStreams(), STREAM_WAIT_MS);
    await work(connection, recording);
  } catch (error) {
    if (!isServerRefusal(error)) throw error;
    reportProblem(failureText(failureOf(error)), EXIT_PROBLEM);
  } finally {
    // A server that has exited has no transport, and its failure has shown its stderr.
    const { transport } = connection;
    // Stderr is a pipe of its own, so all of it is in only once the server has ended.
    await disconnect();
    const stderr = process.exitCode ? transport?.stderrSinceRequest?.() : undefined;
    if (stderr) warn(`The server's stderr since the request:\n${stderr}`);
    await mentionFindings(recording, (number) => number === tape.connection);
    closeRecording();
  }
}

export function reportFailure(
  connection: Connection,
  failure: Parameters<Connection['masked']>[0],
  exitCode: number,
): void {
  reportProblem(failureText(connection.masked(failure)), exitCode);
}
