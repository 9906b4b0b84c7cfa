// Ends a server when Wirelens cannot: after SIGKILL, an abort, or an engine thread that ran out of memory.
import { spawn } from 'node:child_process';

/**
 * A shell, since it starts in a millisecond. Nothing is written to its stdin, which ends when this thread does.
 * A process is known by its id and its start time, so an id that has been given out again is not signalled.
 * A group keeps its id from being given out, and the shell ends as soon as it finds nothing left.
 */
const SCRIPT = `
if [ -r /proc/self/stat ]; then
  birth() { born=; read -r born < /proc/$1/stat && set -- \${born##*) } && born=\${20}; }
  children() { cat /proc/$1/task/*/children; }
else
  birth() { born=$(ps -o lstart= -p $1 | tr -d ' '); }
  children() { pgrep -P $1; }
fi
survey() {
  for child in $(children $1); do birth $child; known="$known $child/$born"; survey $child; done
}
send() {
  left=false
  birth $root
  [ "\${born:-$first}" = "$first" ] && kill -s $1 -- -$root && left=true
  for one in $known; do
    birth \${one%/*}
    [ -n "$born" ] && [ "$born" = "\${one#*/}" ] && kill -s $1 \${one%/*} && left=true
  done
  $left
}
root=$1; shift
birth $root; first=$born; known=$root/$first
read -r _
birth $root
[ "$born" = "$first" ] && survey $root
for signal; do send $signal || exit; [ $signal = KILL ] || sleep 0.2; done
`;

/** A step takes 0.2 s, and signal 0 only looks. In order, a server has a second for its closed stdin and one for SIGTERM. */
const STEPS = { 'in-order': '0 0 0 0 0 TERM 0 0 0 0 KILL', 'at-once': 'KILL' };

/** Guards a child of this thread, with its group and its descendants. Returns how to call that off. */
export function startWatchdog(pid: number, ending: keyof typeof STEPS): () => Promise<unknown> {
  // There libuv puts each child in a job, which Windows ends with this process. A child's children are not in it.
  if (process.platform === 'win32') return () => Promise.resolve();
  try {
    const shell = spawn('/bin/sh', ['-c', SCRIPT, 'wirelens-watchdog', String(pid), ...STEPS[ending].split(' ')], {
      cwd: '/',
      env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
      // Out of reach of a signal to the group of this process.
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    const gone = new Promise((done) => shell.on('exit', done).on('error', done));
    return () => {
      if (shell.pid !== undefined) shell.kill('SIGKILL');
      return gone;
    };
  } catch {
    // A server without a watchdog is better than none.
    return () => Promise.resolve();
  }
}
