import { basename, resolve } from 'node:path';
import { errorMessage } from '#shared/format';
import { sessionIdAt } from '../storage/sessions/folder';
import { lastSession, rememberSession, takeCrashedSession } from '../storage/sessions/left-off';
import { SessionStore } from '../storage/sessions/store';
import type { EngineStart } from '../worker-protocol';
import { Workspace } from './session/session';

function sessionAt(path: string): SessionStore {
  const id = sessionIdAt(path);
  return id === undefined ? SessionStore.browse(path) : SessionStore.open(id);
}

/** The file that was asked for, a new session for a named server, or else where the person left off. */
export function firstSession({ server, file }: EngineStart): SessionStore {
  try {
    const crashed = takeCrashedSession();
    if (file !== undefined) return sessionAt(file);
    const id = server ? undefined : (crashed ?? lastSession());
    return id === undefined ? SessionStore.create() : SessionStore.open(id);
  } catch (error) {
    return Object.assign(SessionStore.create(), { problem: errorMessage(error) });
  }
}

function namedAfter(session: SessionStore, path: string): SessionStore {
  void session.loaded.then(() => session.edits.name ?? session.edit({ name: basename(path, '.wirelens') }));
  return session;
}

/** The running app: which session is open. */
export class App {
  workspace: Workspace;
  libraryVersion = 0;
  #switching: Promise<unknown> = Promise.resolve();

  constructor(
    session: SessionStore,
    readonly onChange: () => void,
  ) {
    this.workspace = this.#enter(session);
  }

  #enter(session: SessionStore): Workspace {
    rememberSession(session.id);
    session.onNewId = () => rememberSession(session.id);
    return new Workspace(this.onChange, session);
  }

  /** Opens first and closes after, so that a file that cannot be read costs the person nothing. */
  switchTo(open: () => SessionStore | Promise<SessionStore> | undefined): Promise<void> {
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
      if (temporary) return SessionStore.copyOf(path).then((copy) => namedAfter(copy, path));
      return file?.path === resolve(path) && file.mode !== 'read' ? undefined : sessionAt(path);
    });
  }

  async close(): Promise<void> {
    await this.#switching;
    await this.workspace.close();
    rememberSession(this.workspace.session.id, { quitting: true });
  }
}
