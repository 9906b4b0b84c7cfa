import { SHARE_ENV, Worker } from 'node:worker_threads';
import type { EngineStart, FromEngine, ToEngine } from '../engine/service/worker-protocol';

/** How long a stuck engine may hold up quitting. */
const QUIT_WAIT_MS = 30_000;

export interface EngineClient {
  onMessage(text: string): void;
  /** The engine died. Attaching again starts a new one. */
  onLost(): void;
}

export interface EngineLink {
  send(text: string): void;
  detach(): void;
}

/** Runs the engine in a worker thread for either host, and relays text between it and the pages. */
export class EngineThread {
  readonly #clients = new Map<number, EngineClient>();
  #worker: Worker | undefined;
  #lastClient = 0;
  #quitting: Promise<void> | undefined;

  constructor(start: EngineStart) {
    this.#worker = this.#spawn(start);
  }

  attach(listener: EngineClient): EngineLink {
    const client = ++this.#lastClient;
    this.#clients.set(client, listener);
    this.#post({ type: 'attach', client });
    return {
      send: (text) => {
        if (this.#clients.has(client)) this.#post({ type: 'message', client, text });
      },
      detach: () => {
        if (this.#clients.delete(client)) this.#post({ type: 'detach', client });
      },
    };
  }

  open(path: string): void {
    this.#post({ type: 'open', path });
  }

  /** Resolves when the recording is flushed and the children have ended. */
  quit(): Promise<void> {
    this.#quitting ??= new Promise((resolve) => {
      const worker = this.#worker;
      if (!worker) return resolve();
      worker.once('exit', () => resolve());
      worker.postMessage({ type: 'quit' } satisfies ToEngine);
      setTimeout(() => void worker.terminate(), QUIT_WAIT_MS).unref();
    });
    return this.#quitting;
  }

  #post(message: ToEngine) {
    if (this.#quitting) return;
    // A replacement starts empty: what the launch asked for may be what brought the engine down.
    this.#worker ??= this.#spawn({});
    this.#worker.postMessage(message);
  }

  #spawn(workerData: EngineStart): Worker {
    // A copy of the environment would tell `Path` from `PATH` on Windows.
    return new Worker(new URL('./engine-worker.js', import.meta.url), { workerData, env: SHARE_ENV })
      .on('message', ({ client, text }: FromEngine) => this.#clients.get(client)?.onMessage(text))
      .on('error', (error) => console.error('wirelens: the engine stopped.', error))
      .on('exit', () => {
        const clients = [...this.#clients.values()];
        this.#clients.clear();
        this.#worker = undefined;
        for (const client of clients) client.onLost();
      });
  }
}
