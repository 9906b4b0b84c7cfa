import { once } from 'node:events';
import { homedir } from 'node:os';
import spawn from 'cross-spawn';
import { formatDuration } from '#shared/format';
import { splitCommandLine } from '#shared/servers/command-line';
import { parseAssignment } from '#shared/servers/target';
import { childEnvironment } from '../../net/transports/environment';
import { failed } from '../../system/failure';
import { errorCode } from '../../system/files';
import { MAX_TIMER_MS } from '../../system/waiting';

const MAX_OUTPUT = 65_536;

/** Runs `[NAME=value…] PROGRAM ARGS…` without a shell. What it prints on stdout is the token, and is never quoted. */
export async function runTokenCommand(line: string, timeoutMs: number, cancelled: AbortSignal): Promise<string> {
  const words = splitCommandLine(line, homedir());
  const start = words.findIndex((word) => !parseAssignment(word));
  const [program, ...args] = start < 0 ? [] : words.slice(start);
  if (!program) throw failed('The token command names no program.');
  const env = await childEnvironment(words.slice(0, start).flatMap((word) => parseAssignment(word) ?? []));
  const timeout = AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), MAX_TIMER_MS));
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]
      ?.setEncoding('utf8')
      .on('data', (text: string) => (output[name] = (output[name] + text).slice(-MAX_OUTPUT)));
  }
  try {
    await once(child, 'close', { signal: AbortSignal.any([cancelled, timeout]) });
  } catch (error) {
    child.kill('SIGKILL');
    for (const stream of child.stdio) stream?.destroy();
    const why = timeout.aborted
      ? `did not finish in ${formatDuration(timeoutMs)}`
      : `could not be started (${errorCode(error)})`;
    throw failed(`${program} ${why}.`, 'Try the command in a terminal. It runs without a shell or input.');
  }
  const token = output.stdout.trim();
  if (child.exitCode === 0 && /^\S+$/.test(token) && output.stdout.length < MAX_OUTPUT) return token;
  if (child.exitCode === 0) throw failed(`${program} must print the token and nothing else.`);
  // The first line of a full buffer has lost its start, and a piece of a secret would not be masked.
  const lines = output.stderr
    .trimEnd()
    .split('\n')
    .slice(output.stderr.length < MAX_OUTPUT ? 0 : 1);
  const said = (lines.at(-1) ?? '').trim().replace(/eyJ[\w.-]+/g, '[a JWT]');
  throw failed(`${program} ended with ${child.signalCode ?? `exit code ${child.exitCode}`}. ${said}`.trim());
}
