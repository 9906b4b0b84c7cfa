import { createBirpc } from 'birpc';
import { rpcOptions, type EngineApi, type EngineEvents } from '#shared/api/index';
import type { App } from '../workspace/app';
import { callsApi } from './calls';
import { libraryApi } from './library';
import { diagramApi } from './diagram';
import { statsApi } from './stats';
import { authApi } from './auth';
import { timingApi } from './timing';
import { tapApi } from './tap';
import { checkApi } from './check';
import { findingsApi } from './findings';
import { contractApi } from './contract';
import { mockApi } from './mock';
import { replayApi } from './replay';
import { exportsApi } from './exports';
import { logApi, LogView } from './log';
import { protocolApi } from './protocol';
import { serversApi } from './servers';
import { sessionsApi } from './sessions';

/** The API for the session that `view` shows. */
export function createApi(app: App, view: LogView): EngineApi {
  const { workspace } = view;
  const onLibraryChange = () => {
    app.libraryVersion++;
    app.onChange();
  };
  return {
    ...serversApi(workspace),
    ...logApi(workspace, view),
    ...callsApi(workspace),
    ...protocolApi(workspace),
    ...sessionsApi(app),
    ...diagramApi(view),
    ...statsApi(view),
    ...authApi(view),
    ...timingApi(workspace),
    ...tapApi,
    ...checkApi(view),
    ...findingsApi(view),
    ...contractApi(view),
    ...mockApi(view),
    ...replayApi(view),
    ...exportsApi(view),
    ...libraryApi({ onLibraryChange, secretsOf: (serverId) => workspace.servers.get(serverId)?.secrets }),
  };
}

const AWAITED = new Set(['connect', 'resume', 'proceed', 'call', 'setFilter']);

/** The engine's end of one window. */
export class Client {
  receive: (text: string) => void = () => {};
  #view: LogView;
  readonly #api: EngineApi;
  readonly #window;
  readonly #told = { workspace: '', log: '' };

  constructor(
    private readonly app: App,
    send: (text: string) => void,
  ) {
    this.#view = new LogView(app.workspace);
    this.#api = createApi(app, this.#view);
    this.#window = createBirpc<EngineEvents, EngineApi>(this.#api, {
      ...rpcOptions,
      eventNames: ['onWorkspace', 'onLog'],
      // The person waits for what these bring about, so it is told at once and not with the next frame.
      resolver: (name, method) => (AWAITED.has(name) ? this.#thenPublish(method) : method),
      on: (listener) => {
        this.receive = (text) => {
          if (this.#view.workspace !== app.workspace) this.publish();
          listener(text);
        };
      },
      post: (text: string) => {
        // A record is written before it is shown.
        app.workspace.recording.file?.flush();
        send(text);
      },
    });
  }

  #thenPublish(method: (...args: unknown[]) => unknown): (...args: unknown[]) => Promise<unknown> {
    return (...args) => Promise.resolve(method(...args)).finally(() => setImmediate(() => this.publish()));
  }

  #changed(topic: 'workspace' | 'log', state: unknown): boolean {
    const before = this.#told[topic];
    return (this.#told[topic] = JSON.stringify(state)) !== before;
  }

  /** Tells the window whatever has changed. */
  publish(): void {
    const { app } = this;
    if (this.#view.workspace !== app.workspace) {
      this.#view = new LogView(app.workspace);
      Object.assign(this.#api, createApi(app, this.#view));
    }
    const workspace = { ...app.workspace.state(), libraryVersion: app.libraryVersion };
    if (this.#changed('workspace', workspace)) void this.#window.onWorkspace(workspace);
    const log = this.#view.state();
    if (this.#changed('log', log)) void this.#window.onLog(log);
  }
}
