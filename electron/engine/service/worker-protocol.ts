// What a host and the engine's worker thread say to each other. `text` is the API's traffic, which hosts only relay.
import type { ServerConfig } from '#shared/servers/config';

/** The worker's `workerData`. */
export interface EngineStart {
  /** A server to connect to at once. */
  server?: ServerConfig;
  /** A recording to open. With neither, the last session reopens. */
  file?: string;
}

export type ToEngine =
  | { type: 'attach' | 'detach'; client: number }
  | { type: 'message'; client: number; text: string }
  /** The operating system asks the app to open a file. */
  | { type: 'open'; path: string }
  /** Ends every connection and child, and flushes the recording. The worker then exits. */
  | { type: 'quit' };

export interface FromEngine {
  client: number;
  text: string;
}
