// What the tap tells its recorder, which is first sent a `TapStart`.
import type { ServerConfig } from '#shared/servers/config';
import type { Report } from '../../model/gate/report';
import type { TypedChoices } from '../../recording/masking/table';
import type { RecordData } from '../../recording/records';

export interface TapStart {
  server: ServerConfig;
  /** The server as the recording describes it. */
  shown: ServerConfig;
  /** Secrets that are not known by where they stand. */
  secrets: [name: string, value: string][];
  choices: TypedChoices;
  /** The file to record in, in place of a session. */
  file?: string;
}

export type ProcessEvent = Extract<RecordData, { type: 'event' }>;

/** `out` goes to the server. */
export type Lane = 'out' | 'in' | 'stderr';

export type TapEvent =
  | { type: 'bytes'; lane: Lane; exchange: number; length: number }
  | { type: 'request'; exchange: number; head: string; url: string }
  | { type: 'request-end'; exchange: number }
  | { type: 'response'; exchange: number; head: string }
  | { type: 'end'; exchange: number; broken?: string; byHost?: boolean }
  | ProcessEvent;

export interface Batch {
  events: TapEvent[];
  times: number[];
  /** The bytes of all its `bytes` events, in a row. */
  bytes: Buffer;
  last: boolean;
}

export interface Receipt {
  bytes: number;
  warnings: string[];
  last: boolean;
  /** With the last, what the file of `--record` masks. */
  report?: Report;
  /** Why nothing more can be recorded. */
  failure?: string;
}

/** Turns events into records. A promise holds back the next event. */
export interface Capture {
  take(event: TapEvent, bytes: Buffer): Promise<void> | void;
  finish(): Promise<void> | void;
}
