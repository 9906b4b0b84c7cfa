import type { Finding } from '#shared/rules/rule';
import { hideInTarget } from '#shared/secrets/settings';
import type { ServerConfig } from '#shared/servers/config';
import { clockOrigin } from './clock';
import { RecordMasker, type HideSessionId } from './masking/mask-record';
import type { Vault } from './masking/vault';
import type { ConnectionData, RecordData, Stamp, WireRecord } from './records';

/** A live record before its secrets were masked. */
export interface Unmasked {
  record: WireRecord;
  mask: (text: string) => string;
}

/** Where a connection's traffic goes, and what is kept out of it. */
export interface Sink {
  /** `append` returns the row that shows the record. */
  log: { readonly lastConnection: number; append(record: WireRecord, unmasked: Unmasked): number };
  vault: Vault;
  hideSessionId?: HideSessionId;
}

interface RecorderOptions extends Pick<ConnectionData, 'origin' | 'peer' | 'resumes'> {
  /** The server as the file describes it, with its variables unfilled. */
  shown?: ServerConfig;
  intercept?: (data: RecordData) => RecordData;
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
  readonly #log: Sink['log'];
  readonly #intercept: RecorderOptions['intercept'];
  #exchanges = 0;

  constructor(
    { log, vault: all, hideSessionId }: Sink,
    server: ServerConfig,
    { shown = server, origin = 'person', peer, resumes, intercept }: RecorderOptions = {},
  ) {
    this.#intercept = intercept;
    const vault = all.forServer(server.id);
    const { target } = server;
    this.#log = log;
    this.masker = new RecordMasker(vault, target, hideSessionId);
    this.connection = log.lastConnection + 1;
    hideInTarget(target, vault.keep);
    const masked = vault.masked(JSON.stringify({ ...shown, target: hideInTarget(shown.target, vault.keep) }), {
      isJson: true,
    });
    this.record({ type: 'connection', origin, peer, resumes, server: JSON.parse(masked) as ServerConfig });
  }

  get vault(): Vault {
    return this.masker.vault;
  }

  nextExchange(): number {
    return ++this.#exchanges;
  }

  /** Returns the row that shows the data. */
  record(data: RecordData): number {
    // Stamped in place, because a copy would double the garbage of a flood.
    const record = (this.#intercept?.(data) ?? data) as RecordData & Partial<Stamp>;
    record.time = 'direction' in data && data.direction === 'in' ? arrivalTime() : freshTime();
    record.connection = this.connection;
    const unmasked = { record: record as WireRecord, mask: this.vault.mask };
    return this.#log.append(this.masker.record(unmasked.record), unmasked);
  }

  /** For a probe. The finding is kept in the recording, and marks the row that it names. */
  report(finding: Finding): void {
    this.record({ type: 'event', event: 'finding', ...finding });
  }

  note(message: string): void {
    this.record({ type: 'event', event: 'note', message });
  }
}
