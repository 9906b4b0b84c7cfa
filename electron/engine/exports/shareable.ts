import { tryParse } from '#shared/json/value';
import { headerValue } from '#shared/wire/http-head';
import type { LogIndex } from '../log/log-index';
import { Recording } from '../recording/recording';
import { isTraffic, wireText, type WireRecord } from '../recording/records';
import { maskRecord, type MaskPolicy } from '../secrets/mask-record';
import { Vault } from '../secrets/vault';
import { headAt, trafficAt } from '../views/payloads';

const SESSION_PLACE = /(?<=^mcp-session-id: ?|[?&]session_?id=)[^\s&"\\]+/gim;

/** Whether a mask stands for a session id, here or in a saved file. */
export const isSessionMask = (name: string): boolean => /^session-(?:id(?:-\d+)?|[\da-f]{20})$/.test(name);

/** A recording as it may leave the machine: without session ids, or secrets that became known after they passed. */
export class ShareableRecording extends Recording {
  override readonly index: LogIndex;
  /** The number of the latest record that was read. */
  #reached = 0;
  readonly #sessionIds = new Vault();
  readonly #hideSessionId = (id: string): string => this.#sessionIds.keep('session-id', id);

  constructor(
    private readonly source: Recording,
    private readonly vault = new Vault(),
  ) {
    super(source.file);
    this.index = source.index;
    const { rows, conversations } = source.index;
    for (const { sessionId } of conversations) if (sessionId) this.#hideSessionId(sessionId);
    const [initialize, endpoint] = ['initialize', 'endpoint'].map((word) => rows.words.find(word));
    for (let row = 1; row <= rows.count; row++) {
      const method = rows.method.get(row);
      if (method === initialize) {
        this.#hideSessionId(
          headerValue(headAt(source, rows.responseHead.get(row))?.headers ?? [], 'mcp-session-id') ?? '',
        );
      } else if (method === endpoint) {
        for (const id of trafficAt(source, rows.message.get(row))?.text.match(SESSION_PLACE) ?? [])
          this.#hideSessionId(id);
      }
    }
  }

  /** Returns what tells, from 0 to 1, how far the export of the `selected` rows has come. */
  meter(selected: number[]): () => number {
    const { message, requestHead } = this.index.rows;
    const [first = 0, last = 0] = [selected[0], selected.at(-1)].map(
      (row = 0) => requestHead.get(row) || message.get(row),
    );
    this.#reached = first;
    return () => Math.min(1, Math.max(0, this.#reached - first) / (last - first + 1));
  }

  #mask(text: string): string {
    return this.#sessionIds.mask(this.vault.mask(text));
  }

  /** For a payload, or for the text of HTTP heads and events. */
  redact(text: string): string {
    if (tryParse(text) !== undefined) return this.#sessionIds.maskJson(this.vault.maskJson(text));
    return this.#mask(text.replace(SESSION_PLACE, this.#hideSessionId));
  }

  override read(number: number): WireRecord | undefined {
    const record = this.source.read(number);
    if (!record) return undefined;
    this.#reached = number;
    if (isTraffic(record)) {
      const text = wireText(record);
      const namesSession = record.form !== 'json' && text.search(SESSION_PLACE) >= 0;
      if (!namesSession && this.#mask(text) === text) return record;
    }
    const policy: MaskPolicy = { vault: this.vault, secretHeaders: new Set() };
    const masked = maskRecord(record, { ...policy, vault: this.#sessionIds, hideSessionId: this.#hideSessionId });
    return maskRecord(masked, policy);
  }
}
