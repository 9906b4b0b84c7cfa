import { basename, resolve } from 'node:path';
import { errorMessage } from '#shared/format';
import { sessionIdAt } from '../storage/sessions/folder';
import { lastSession, rememberSession, takeCrashedSession } from '../storage/sessions/left-off';
import { SessionStore } from '../storage/sessions/store';
import { oneAtATime } from '../system/waiting';
import type { ListedServer } from './window/listed-server';
import { WindowSession } from './window/session';
import type { EngineStart } from './worker-protocol';

function storeAt(path: string): SessionStore {
  const id = sessionIdAt(path);
  return id === undefined ? SessionStore.browse(path) : SessionStore.open(id);
}

/** The file that was asked for, a new session for a named server, or else where the person left off. */
export function firstSession({ server, file }: EngineStart): SessionStore {
  try {
    const crashed = takeCrashedSession();
    if (file !== undefined) return storeAt(file);
    const id = server ? undefined : (crashed ?? lastSession());
    return id === undefined ? SessionStore.create() : SessionStore.open(id);
  } catch (error) {
    return Object.assign(SessionStore.create(), { problem: errorMessage(error) });
  }
}

async function namedCopy(path: string): Promise<SessionStore> {
  const copy = await SessionStore.copyOf(path);
  void copy.loaded.then(() => copy.edits.name ?? copy.edit({ name: basename(path, '.wirelens') }));
  return copy;
}

/** A window, as far as the service knows it. */
export interface Viewer {
  session: WindowSession;
}

/** What a window asks to show. With neither, it is a new session. */
type Wanted = { id?: string; path?: string; temporary?: boolean };

/** The sessions that are open. One stays open until its last window leaves it for another, or the app ends. */
export class Service {
  readonly sessions = new Set<WindowSession>();
  readonly viewers = new Set<Viewer>();
  /** The one that was chosen last, which a new window shows. */
  latest: WindowSession;
  libraryVersion = 0;
  readonly #inTurn = oneAtATime();

  constructor(
    store: SessionStore,
    readonly onChange: (changes?: number) => void,
  ) {
    this.latest = this.#add(store);
    rememberSession(store.id);
  }

  #add(store: SessionStore): WindowSession {
    const session = new WindowSession(store, this.onChange);
    store.onNewId = () => session === this.latest && rememberSession(store.id);
    this.sessions.add(session);
    return session;
  }

  attach(): Viewer {
    const viewer = { session: this.latest };
    this.viewers.add(viewer);
    return viewer;
  }

  find(id: string): WindowSession | undefined {
    return [...this.sessions].find(({ store }) => store.id === id);
  }

  servers(): ListedServer[] {
    return [...this.sessions].flatMap(({ servers }) => [...servers.values()]);
  }

  onLibraryChange(): void {
    for (const session of this.sessions) session.followSaved();
    this.libraryVersion++;
    this.onChange();
  }

  /** A recording has one writer, so what is open already is not opened twice. */
  async #open({ id, path, temporary }: Wanted): Promise<WindowSession> {
    if (id !== undefined) return this.find(id) ?? this.#add(SessionStore.open(id));
    if (path === undefined) return this.#add(SessionStore.create());
    if (temporary) return this.#add(await namedCopy(path));
    const open = [...this.sessions].find(({ log }) => log.recording.file?.path === resolve(path));
    // A file that is only browsed may have been replaced, and is read anew.
    return open && !open.store.edits.source ? open : this.#add(storeAt(path));
  }

  /**
   * Moves one window, or all that show a session, to another. It opens first and closes after, so that a file that
   * cannot be read costs the person nothing.
   */
  show(wanted: Wanted, who: Viewer | WindowSession = this.latest): Promise<void> {
    return this.#inTurn(async () => {
      const shown = (this.latest = await this.#open(wanted));
      rememberSession(shown.store.id);
      const stale = [...this.sessions].filter((other) => other !== shown && other.store.id === shown.store.id);
      const left = new Set([who instanceof WindowSession ? who : who.session, ...stale]);
      for (const viewer of this.viewers)
        if (viewer === who || viewer.session === who || stale.includes(viewer.session)) viewer.session = shown;
      this.onChange();
      for (const session of left)
        if (session !== shown && !this.#isShown(session) && this.sessions.delete(session)) await session.close();
    });
  }

  /** Closes a session if it is open. Whichever windows show it get a new one. */
  async leave(id: string): Promise<void> {
    const open = this.find(id);
    if (!open) return;
    if (open === this.latest || this.#isShown(open)) await this.show({}, open);
    else if (this.sessions.delete(open)) await open.close();
  }

  #isShown(session: WindowSession): boolean {
    return [...this.viewers].some((viewer) => viewer.session === session);
  }

  async close(): Promise<void> {
    await this.#inTurn(() => Promise.all(Array.from(this.sessions, (session) => session.close())));
    rememberSession(this.latest.store.id, { quitting: true });
  }
}
