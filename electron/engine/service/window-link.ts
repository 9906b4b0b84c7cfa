import { createBirpc } from 'birpc';
import { rpcOptions, type EngineApi, type EngineEvents, type Update, type WorkspaceState } from '#shared/api/index';
import { listId, type EntryLists } from '#shared/api/servers';
import { LIST_KINDS } from '#shared/wire/lists';
import { windowMethods } from './methods/window';
import type { Service, Viewer } from './service';
import { LogView } from './session/log-view';

/** The engine's end of one window: it runs the window's calls, and tells it what has changed. */
export class WindowLink {
  receive: (text: string) => void = () => {};
  readonly #viewer: Viewer;
  readonly #window;
  #shown: { view: LogView; methods: EngineApi } | undefined;
  /** By `listId`, the version that the window has. It forgets them all with their session. */
  readonly #sentLists = new Map<string, number>();
  #sentSession: string | undefined;
  readonly #told = { workspace: '', log: '' };

  constructor(
    private readonly service: Service,
    send: (text: string) => void,
  ) {
    this.#viewer = service.attach();
    this.#window = createBirpc<EngineEvents>(
      {},
      {
        ...rpcOptions,
        eventNames: ['onUpdate'],
        resolver: (name) => this.methods[name as keyof EngineApi],
        on: (listener) => {
          this.receive = (text) => {
            if (this.#shown?.view.session !== this.#viewer.session) this.publish();
            listener(text);
          };
        },
        post: (text: string) => {
          // A record is written before it is shown.
          this.#viewer.session.log.recording.file?.flush();
          send(text);
        },
      },
    );
  }

  #current(): { view: LogView; methods: EngineApi } {
    const { session } = this.#viewer;
    if (this.#shown?.view.session === session) return this.#shown;
    const view = new LogView(session);
    return (this.#shown = { view, methods: windowMethods(this.service, this.#viewer, view) });
  }

  /** They act on the session that the window shows now. */
  get methods(): EngineApi {
    return this.#current().methods;
  }

  #changed(topic: 'workspace' | 'log', state: unknown): boolean {
    const before = this.#told[topic];
    return (this.#told[topic] = JSON.stringify(state)) !== before;
  }

  #unsentLists({ servers, session }: WorkspaceState): EntryLists | undefined {
    if (session?.id !== this.#sentSession) this.#sentLists.clear();
    this.#sentSession = session?.id;
    let unsent: EntryLists | undefined;
    for (const { config, lists } of servers) {
      for (const kind of LIST_KINDS) {
        const id = listId(config.id, kind);
        const version = lists[kind]?.version;
        if (version === undefined || this.#sentLists.get(id) === version) continue;
        this.#sentLists.set(id, version);
        (unsent ??= {})[id] = this.methods.entries(config.id, kind);
      }
    }
    return unsent;
  }

  publish(): void {
    const { libraryVersion, sessions } = this.service;
    const openSessions = Array.from(sessions, ({ store }) => store.id);
    const workspace = { ...this.#viewer.session.state(), libraryVersion, openSessions };
    const log = this.#current().view.state();
    const update: Update = {};
    if (this.#changed('workspace', workspace))
      Object.assign(update, { workspace, lists: this.#unsentLists(workspace) });
    if (this.#changed('log', log)) update.log = log;
    if (update.workspace ?? update.log) void this.#window.onUpdate(update);
  }

  /** Its session stays open, since this may be a reload. */
  detach(): void {
    this.service.viewers.delete(this.#viewer);
  }
}
