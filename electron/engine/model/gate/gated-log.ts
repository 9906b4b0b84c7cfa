import type { Row } from '#shared/log/rows';
import { encodeRecord } from '../../recording/codec';
import type { WireRecord } from '../../recording/records';
import { Log } from '../log';
import type { Gate } from './gate';

/** A recording as it may leave the machine: whatever is read from it has passed the gate. */
export class GatedLog extends Log {
  /** The latest record that was read. A format reads one several times in a row. */
  #latest: { number: number; record?: WireRecord } = { number: 0 };
  readonly #words = new Map<string, string>();

  constructor(readonly gate: Gate) {
    super(gate.log.recording, gate.log.index);
    this.notes = gate.log.notes;
  }

  /** Returns what tells, from 0 to 1, how far the export of the `selected` rows has come. */
  meter(selected: number[]): () => number {
    const [first = 0, last = 0] = [selected[0], selected.at(-1)].map((row = 0) => this.index.rows.firstRecord(row));
    this.#latest = { number: 0 };
    return () => Math.min(1, Math.max(0, this.#latest.number - first) / (last - first + 1));
  }

  /** For text that comes from the index or from the person, and not from a record. */
  redact(text: string): string {
    return this.gate.text(text);
  }

  /** A row of this log with the person's note. Its words come from the index, and not from the masked records. */
  redactRow(row: Row): Row {
    const note = this.notes()?.[row.id];
    const [server = '', method = '', name = ''] = [row.server, row.method, row.name].map((word) => {
      if (!this.#words.has(word)) this.#words.set(word, this.redact(word));
      return this.#words.get(word);
    });
    return { ...row, server, method, name, note: note && this.redact(note) };
  }

  override read(number: number): WireRecord | undefined {
    if (number === 0) return undefined;
    if (number !== this.#latest.number) {
      const stored = this.gate.log.read(number);
      this.#latest = { number, record: stored && this.gate.record(stored) };
    }
    return this.#latest.record;
  }

  /** Masks before it clips, or the start of a secret would show. */
  override lineOf(number: number, maxBytes = Infinity): string {
    const record = this.read(number);
    return record ? encodeRecord(record).slice(0, maxBytes) : '';
  }
}
