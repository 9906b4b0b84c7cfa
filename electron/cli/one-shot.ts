import { formatCount } from '#shared/format';
import { prettyJson } from '#shared/json/layout';
import type { ServerConfig } from '#shared/servers/config';
import type { ListKind } from '#shared/wire/lists';
import { failureOf, failureText } from '../engine/system/failure';
import { Connection, type Pages } from '../engine/client/connection';
import { isServerRefusal } from '../engine/client/negotiate';
import type { Offer } from '../engine/client/printed-url';
import { freshStartNote } from '../engine/client/resume';
import type { Log } from '../engine/model/log';
import type { Recorder } from '../engine/recording/recorder';
import { settlesWithin } from '../engine/system/waiting';
import { exitFor, onStopSignal } from '../launch/signals';
import { mentionFindings } from './findings';
import { EXIT_PROBLEM, print, reportProblem, warn } from './output';
import type { StartedServer } from './head-start';
import { awaitShowing } from './progress';
import { unattended } from './ready-server';
import { openTaping } from './taping';

/** Some servers hold back the head of the GET stream until its first event. */
const STREAM_WAIT_MS = 100;
/** How long interrupted work may take to print what it has. */
const LAST_WORDS_MS = 1000;

export const printJson = (text: string): Promise<void> => print(prettyJson(text));

/** A sure offer ends the command, and is printed as its failure. */
function mentionOffer({ sure, failure }: Offer): undefined {
  if (!sure) warn(`Still waiting. ${failureText({ ...failure, output: undefined })}`);
}

/** Connects, does `work`, and leaves nothing running, also on an error or a signal. */
export async function withConnection(
  server: StartedServer,
  work: (connection: Connection, recording: Log, stopping: AbortSignal) => Promise<void>,
  create = (config: ServerConfig, recorder: Recorder) => new Connection(config, recorder, { onOffer: mentionOffer }),
): Promise<void> {
  const config = unattended(server.config);
  const { recording, earlier, session, newRecorder, close } = await openTaping(server);
  const recorder = newRecorder();
  const fresh = earlier && freshStartNote(earlier, config);
  if (fresh) {
    recorder.note(fresh);
    warn(fresh);
  }
  const connection = create(config, recorder);
  connection.channel.lastId = earlier?.lastId ?? 0;
  const disconnect = () => connection.close({ endSession: !recording.file });
  const stop = new AbortController();
  let working = Promise.resolve();
  onStopSignal((signal) => {
    stop.abort();
    const lastWords = settlesWithin(
      working.catch(() => {}),
      LAST_WORDS_MS,
    );
    void Promise.all([disconnect(), lastWords])
      .then(close)
      .finally(() => exitFor(signal));
  });
  server.handOver();
  try {
    await connection.open(session);
    if (recording.file) await settlesWithin(connection.openStreams(), STREAM_WAIT_MS);
    await (working = work(connection, recording, stop.signal));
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
    await mentionFindings(recording, (number) => number === recorder.connection);
    close();
  }
}

/** Asks for every page, and on a terminal counts them as they come. */
export const listShowing = (connection: Connection, { index }: Log, kind: ListKind): Promise<Pages> =>
  awaitShowing('Listing', connection.list(kind), () => {
    const count = index.conversation(connection.recorder.connection)?.lists[kind]?.count;
    return count ? `${formatCount(count)} so far` : '';
  });

export function reportFailure(
  connection: Connection,
  failure: Parameters<Connection['masked']>[0],
  exitCode: number,
): void {
  reportProblem(failureText(connection.masked(failure)), exitCode);
}
