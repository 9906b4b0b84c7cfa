import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { errorMessage } from '#shared/format';
import { lastSessionId, readEdits, recordingPath, rememberSession, sessionIdAt } from '../sessions/folder';
import { isLocked } from '../sessions/lock';
import { Session } from '../sessions/session';
import type { EngineStart } from '../worker-protocol';
import { Workspace } from './workspace';

/** The last session, unless it is gone or another copy of the app has it. */
function lastSession(): Session | undefined {
  const id = lastSessionId();
  const path = id && (readEdits(id).source?.path ?? recordingPath(id));
  return id && path && existsSync(path) && !isLocked(path) ? Session.open(id) : undefined;
}

function sessionAt(path: string): Session {
  const id = sessionIdAt(path);
  return id === undefined ? Session.browse(path) : Session.open(id);
}

/** The file that was asked for, a new session for a named server, or else where the person left off. */
export function firstSession({ server, file }: EngineStart): Session {
  try {
    if (file !== undefined) return sessionAt(file);
    return (server ? undefined : lastSession()) ?? Session.create();
  } catch (error) {
    return Object.assign(Session.create(), { problem: errorMessage(error) });
  }
}

function namedAfter(session: Session, path: string): Session {
  void session.loaded.then(() => session.edits.name ?? session.edit({ name: basename(path, '.wirelens') }));
  return session;
}

/** The running app: which session is open. */
export class App {
  workspace: Workspace;
  libraryVersion = 0;
  #switching: Promise<unknown> = Promise.resolve();

  constructor(
    session: Session,
    readonly onChange: () => void,
  ) {
    this.workspace = this.#enter(session);
  }

  #enter(session: Session): Workspace {
    try {
      rememberSession(session.id);
    } catch (error) {
      session.problem = errorMessage(error);
    }
    return new Workspace(this.onChange, session);
  }

  /** Opens first and closes after, so that a file that cannot be read costs the person nothing. */
  switchTo(open: () => Session | Promise<Session> | undefined): Promise<void> {
    const switched = this.#switching.then(async () => {
      const session = await open();
      if (!session) return;
      const left = this.workspace;
      this.workspace = this.#enter(session);
      this.onChange();
      await left.close();
    });
    this.#switching = switched.catch(() => {});
    return switched;
  }

  openFile(path: string, temporary = false): Promise<void> {
    return this.switchTo(() => {
      const { file } = this.workspace.recording;
      if (temporary) return Session.copyOf(path).then((copy) => namedAfter(copy, path));
      return file?.path === resolve(path) && file.mode !== 'read' ? undefined : sessionAt(path);
    });
  }

  async close(): Promise<void> {
    await this.#switching;
    await this.workspace.close();
  }
}
