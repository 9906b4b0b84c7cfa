import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

function linuxChildrenOf(pid: number): number[] {
  try {
    const lists = readdirSync(`/proc/${pid}/task`).map((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8'),
    );
    return lists.join(' ').match(/\d+/g)?.map(Number) ?? [];
  } catch {
    return [];
  }
}

function childLookup(): (pid: number) => number[] {
  if (process.platform === 'linux') return linuxChildrenOf;
  // Two options, since BSD's ps reads all after `=` as a heading. If it fails, the process group is still ended.
  const table = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  const pairs = Array.from(table.matchAll(/(\d+)\s+(\d+)/g), ([, pid, parent]) => ({
    pid: Number(pid),
    parent: Number(parent),
  }));
  return (pid) => pairs.filter(({ parent }) => parent === pid).map((child) => child.pid);
}

/** A server with all that it started. The root leads its own process group. */
export class ProcessTree {
  readonly #members = new Set<number>();

  constructor(private readonly root: number) {}

  /** Notes the descendants while they can still be traced, since one may have left the group. */
  survey(): void {
    if (process.platform === 'win32') return;
    const childrenOf = childLookup();
    this.#members.add(this.root);
    for (const pid of this.#members) for (const child of childrenOf(pid)) this.#members.add(child);
    this.#members.delete(this.root);
  }

  signal(signal: 'SIGTERM' | 'SIGKILL'): void {
    if (process.platform === 'win32') {
      // By its full path, since Windows looks in the working folder first.
      const taskkill = `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\taskkill.exe`;
      spawnSync(taskkill, ['/pid', String(this.root), '/t', '/f'], { windowsHide: true });
      return;
    }
    for (const pid of [-this.root, ...this.#members]) {
      try {
        process.kill(pid, signal);
      } catch {
        this.#members.delete(pid);
      }
    }
  }
}
