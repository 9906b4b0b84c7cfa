import { createBirpc } from 'birpc';
import {
  rpcOptions,
  type CoreApi,
  type EngineApi,
  type EngineEvents,
  type ExtrasApi,
  type Update,
  type WorkspaceState,
} from '#shared/api/index';
import { listId, type EntryLists } from '#shared/api/servers';
import { LIST_KINDS } from '#shared/wire/lists';
import type { App } from './service';
import { coreApi } from './methods/core';
import { LogView } from './methods/log';

/** The person waits for what these bring about, so the window is told at once and not with the next frame. */
const AWAITED = new Set(['connect', 'resume', 'proceed', 'setFilter']);
/** When many of them end together, as in "Resume all", the rest wait for the frame after all. */
const AT_ONCE_GAP_MS = 50;

/** A quick call's result is drawn alone and so sooner, and the log follows a frame later. */
const RESULT_FIRST_MS = 20;

type Method = (...args: unknown[]) => unknown;

/** What a window has of one session. */
interface Sitting {
  view: LogView;
  core: CoreApi;
  extras?: Promise<ExtrasApi>;
}

function sit(app: App): Sitting {
  const view = new LogView(app.workspace);
  return { view, core: coreApi(app, view) };
}

/** The engine's end of one window. */
export class Client {
  receive: (text: string) => void = () => {};
  #sitting: Sitting;
  #toldAtOnce = -Infinity;
  #hold: { reason: 'call' | 'result'; timer: NodeJS.Timeout } | undefined;
  readonly #window;
  /** By `listId`, the version that the window has. It forgets them all with their session. */
  readonly #sentLists = new Map<string, number>();
  #sentSession: string | undefined;
  readonly #told = { workspace: '', log: '' };

  constructor(
    private readonly app: App,
    send: (text: string) => void,
  ) {
    this.#sitting = sit(app);
    this.#window = createBirpc<EngineEvents>(
      {},
      {
        ...rpcOptions,
        eventNames: ['onUpdate'],
        resolver: (name) => this.#method(name),
        on: (listener) => {
          this.receive = (text) => {
            if (this.#sitting.view.workspace !== app.workspace) this.publish();
            listener(text);
          };
        },
        post: (text: string) => {
          // A record is written before it is shown.
          app.workspace.recording.file?.flush();
          send(text);
        },
      },
    );
  }

  async #method(name: string): Promise<Method> {
    const sitting = this.#sitting;
    const api: Partial<EngineApi> =
      name in sitting.core
        ? sitting.core
        : await (sitting.extras ??= import('./methods/extras').then(({ extrasApi }) => extrasApi(sitting.view)));
    const method = api[name as keyof EngineApi] as Method;
    if (name === 'call') {
      this.#holdNews('call');
      return (...args) => Promise.resolve(method(...args)).finally(() => this.#holdNews('result'));
    }
    if (!AWAITED.has(name)) return method;
    return (...args) => Promise.resolve(method(...args)).finally(() => this.#publishAtOnce());
  }

  /** The hold for a result is never prolonged, or calls in quick succession would keep the log still. */
  #holdNews(reason: 'call' | 'result'): void {
    if (this.#hold?.reason === 'result') return;
    clearTimeout(this.#hold?.timer);
    const release = () => {
      this.#hold = undefined;
      // A call that goes on may be a flood, whose news keeps its own pace.
      if (reason === 'call') this.app.onChange();
      else this.publish();
    };
    this.#hold = { reason, timer: setTimeout(release, RESULT_FIRST_MS) };
  }

  #publishAtOnce(): void {
    if (performance.now() - this.#toldAtOnce < AT_ONCE_GAP_MS) return;
    this.#toldAtOnce = performance.now();
    setImmediate(() => this.publish());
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
        (unsent ??= {})[id] = this.#sitting.core.entries(config.id, kind);
      }
    }
    return unsent;
  }

  /** Tells the window whatever has changed. */
  publish(): void {
    const { app } = this;
    if (this.#sitting.view.workspace !== app.workspace) this.#sitting = sit(app);
    else if (this.#hold) return;
    const workspace = { ...app.workspace.state(), libraryVersion: app.libraryVersion };
    const log = this.#sitting.view.state();
    const news: Update = {};
    if (this.#changed('workspace', workspace)) Object.assign(news, { workspace, lists: this.#unsentLists(workspace) });
    if (this.#changed('log', log)) news.log = log;
    if (news.workspace ?? news.log) void this.#window.onUpdate(news);
  }
}
