import { constants } from 'node:os';
import { prettyJson } from '#shared/json/layout';
import { syntaxProblem } from '#shared/json/syntax';
import { failureText } from '../engine/failure';
import { Connection } from '../engine/protocol/connection';
import { Recording } from '../engine/recording/recording';
import { Tape } from '../engine/recording/tape';
import { sessionIdHider } from '../engine/secrets/session-ids';
import { Vault } from '../engine/secrets/vault';
import { onStopSignal } from '../launch/signals';
import { EXIT_FAILURE, print, reportProblem } from './output';
import { serverFrom, type TargetArguments } from './target';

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
  work: (connection: Connection) => Promise<void>,
): Promise<void> {
  const config = serverFrom(args);
  // Nobody is there to answer a question.
  config.options.capabilities = config.options.capabilities.filter(
    (name) => name === 'tasks' || (name === 'roots' && config.options.roots.length > 0),
  );
  const { record } = args.options;
  const recording = record === undefined ? new Recording() : Recording.create(record);
  const vault = new Vault();
  const tape = new Tape(
    { recording, vault, hideSessionId: record === undefined ? undefined : sessionIdHider(vault) },
    config,
  );
  const connection = new Connection(config, tape);
  const close = async () => {
    await connection.close({ endSession: record === undefined });
    recording.close();
    if (recording.file?.writeError) reportProblem(recording.file.writeError, EXIT_FAILURE);
  };
  onStopSignal((signal) => void close().finally(() => process.exit(128 + constants.signals[signal])));
  try {
    await connection.open();
    await work(connection);
  } finally {
    await close();
  }
}

export function reportFailure(
  connection: Connection,
  failure: Parameters<Connection['masked']>[0],
  exitCode: number,
): void {
  reportProblem(failureText(connection.masked(failure)), exitCode);
}
