import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { tried } from '../../system/failure';

function linuxChildrenOf(pid: number): number[] {
  const listOf = (task: string) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8');
  const lists = tried(() => readdirSync(`/proc/${pid}/task`).map(listOf));
  return lists?.join(' ').match(/\d+/g)?.map(Number) ?? [];
}

function childLookup(): (pid: number) => number[] {
  if (process.platform === 'linux') return linuxChildrenOf;
  // Two options, since BSD's ps reads all after `=` as a heading. If it fails, the process group is still ended.
  const table = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' }).stdout ?? '';
  const rows = [...table.matchAll(/(\d+)\s+(\d+)/g)];
  return (pid) => rows.flatMap(([, child, parent]) => (Number(parent) === pid ? Number(child) : []));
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
