import { createBirpc } from 'birpc';
import { rpcOptions, type EngineApi, type EngineEvents } from '#shared/api/index';
import type { Workspace } from '../workspace/workspace';
import { callsApi } from './calls';
import { logApi, LogView } from './log';
import { protocolApi } from './protocol';
import { serversApi } from './servers';

export const createApi = (workspace: Workspace, view: LogView): EngineApi => ({
  ...serversApi(workspace),
  ...logApi(workspace, view),
  ...callsApi(workspace),
  ...protocolApi(workspace),
});

/** The engine's end of one window. */
export class Client {
  receive: (text: string) => void = () => {};
  readonly #view: LogView;
  readonly #window;
  readonly #told = { workspace: '', log: '' };

  constructor(
    private readonly workspace: Workspace,
    send: (text: string) => void,
  ) {
    this.#view = new LogView(workspace);
    this.#window = createBirpc<EngineEvents, EngineApi>(createApi(workspace, this.#view), {
      ...rpcOptions,
      eventNames: ['onWorkspace', 'onLog'],
      on: (listener) => {
        this.receive = listener;
      },
      post: (text: string) => {
        // A record is written before it is shown.
        workspace.recording.file?.flush();
        send(text);
      },
    });
  }

  #changed(topic: 'workspace' | 'log', state: unknown): boolean {
    const before = this.#told[topic];
    return (this.#told[topic] = JSON.stringify(state)) !== before;
  }

  /** Tells the window whatever has changed. */
  publish(): void {
    const workspace = this.workspace.state();
    if (this.#changed('workspace', workspace)) void this.#window.onWorkspace(workspace);
    const log = this.#view.state();
    if (this.#changed('log', log)) void this.#window.onLog(log);
  }
}
