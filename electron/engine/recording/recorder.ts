import type { Finding } from '#shared/rules/rule';
import { hideInTarget } from '#shared/secrets/settings';
import type { ServerConfig } from '#shared/servers/config';
import { RecordMasker, type HideSessionId } from './masking/mask-record';
import type { Vault } from './masking/vault';
import { clockOrigin } from './clock';
import type { Log } from '../model/log';
import type { RecordData, Stamp, WireRecord } from './records';

/** Where a connection's traffic goes, and what is kept out of it. */
export interface Sink {
  recording: Log;
  vault: Vault;
  hideSessionId?: HideSessionId;
}

interface RecorderOptions {
  /** The server as the file describes it, with its variables unfilled. */
  shown?: ServerConfig;
  /** The connection whose session this one continues. */
  resumes?: number;
}

let arrived: number | undefined;

function freshTime(): number {
  arrived = undefined;
  return Math.round((clockOrigin() + performance.now()) * 1000) / 1000;
}

/** The lines of one chunk arrived together. One time for all is truer, and is formatted once. */
function arrivalTime(): number {
  if (arrived === undefined) {
    arrived = freshTime();
    queueMicrotask(() => (arrived = undefined));
  }
  return arrived;
}

/** One connection's way into the recording. It takes true bytes, and stores them masked. */
export class Recorder {
  readonly connection: number;
  readonly masker: RecordMasker;
  readonly #recording: Log;
  readonly #mask = (text: string): string => this.vault.mask(text);
  #exchanges = 0;

  constructor(
    { recording, vault: all, hideSessionId }: Sink,
    server: ServerConfig,
    { shown = server, resumes }: RecorderOptions = {},
  ) {
    const vault = all.forServer(server.id);
    const { target } = server;
    this.#recording = recording;
    this.masker = new RecordMasker(vault, target, hideSessionId);
    this.connection = (recording.index.conversations.at(-1)?.number ?? 0) + 1;
    hideInTarget(target, vault.keep);
    const masked = vault.masked(JSON.stringify({ ...shown, target: hideInTarget(shown.target, vault.keep) }), {
      isJson: true,
    });
    this.record({ type: 'connection', resumes, server: JSON.parse(masked) as ServerConfig });
  }

  get vault(): Vault {
    return this.masker.vault;
  }

  nextExchange(): number {
    return ++this.#exchanges;
  }

  /** Returns the row that shows the entry. */
  record(entry: RecordData): number {
    // Stamped in place, because a copy would double the garbage of a flood.
    const record = entry as RecordData & Partial<Stamp>;
    record.time = 'direction' in entry && entry.direction === 'in' ? arrivalTime() : freshTime();
    record.connection = this.connection;
    const unmasked = { record: record as WireRecord, mask: this.#mask };
    return this.#recording.append(this.masker.record(unmasked.record), unmasked);
  }

  /** For a probe. The finding is kept in the recording, and marks the row that it names. */
  report(finding: Finding): void {
    this.record({ type: 'event', event: 'finding', ...finding });
  }

  note(message: string): void {
    this.record({ type: 'event', event: 'note', message });
  }
}
