// Node hides the closing of a standard stream in both directions, and a tap has to pass it on.
import type { ChildProcess } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import type { Writable } from 'node:stream';

/** Closes the pipe that is this process's stdin or stdout, which no method of it does. On Windows libuv refuses to. */
export function closeOwn(stream: typeof process.stdin | typeof process.stdout): void {
  if (process.platform === 'win32' || !(stream instanceof Socket) || stream.isTTY) return;
  closeSync(stream.fd);
  // Takes the number again, so that no other file gets it.
  openSync('/dev/null', 'r+');
}

/**
 * Takes a child's stdin from Node, which would close it at the child's exit, though the child's own child may read it.
 * The stream closes once no process reads it.
 */
export function takeStdin(child: ChildProcess): Writable {
  const given = child.stdin as Writable & { _handle: unknown };
  child.stdin = null;
  if (process.platform === 'win32') return given;
  // It is a socket, so reading it shows when the other end closes.
  const socket = new Socket({ handle: given._handle, allowHalfOpen: true } as SocketConstructorOpts);
  // An empty write fails unless the other end has only shut down its own writing.
  return socket.on('end', () => socket.writable && socket.write('')).resume();
}
