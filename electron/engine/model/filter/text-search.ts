import { SCAN_BYTES } from '../../recording/file';
import { Column } from '../../system/column';
import type { Log } from '../log';

const bytePattern = (text: string): string => Buffer.from(text).toString('hex').replace(/../g, '\\x$&');

/** Matches a character in the file's bytes, in either case, and however JSON has escaped it. */
function spellings(char: string): string {
  if (char === '"' || char === '\\' || char === '/') return `\\\\{0,3}${bytePattern(char)}`;
  if (char <= '~') return bytePattern(char);
  const cases = [...new Set([char, char.toUpperCase()])];
  const escaped = (text: string) =>
    text.replace(/[^]/g, (unit) => `\\\\{1,2}u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `(?:${cases.flatMap((text) => [bytePattern(text), escaped(text)]).join('|')})`;
}

/** Finds the rows that hold a text, by scanning the file's bytes and parsing nothing. */
export class TextSearch {
  /** 1 for each row that holds the text. */
  readonly hits = new Column(Uint8Array);
  /** How many records have been scanned. */
  scanned = 0;
  readonly #pattern: RegExp;

  constructor(
    private readonly log: Log,
    text: string,
  ) {
    this.#pattern = new RegExp(Array.from(text, spellings).join(''), 'gi');
  }

  /** Scans one more slice, and reports each row that newly matches. */
  step(onHit: (row: number) => void): void {
    const { file, offset, length, contentStart, count } = this.log.recording;
    const { row } = this.log.index.records;
    const first = this.scanned + 1;
    if (!file || first > count) return;
    const base = offset.get(first);
    const last = Math.max(first, offset.lowerBound(base + SCAN_BYTES, first, count + 1) - 1);
    const bytes = file.read(base, offset.get(last) + length.get(last) - base).toString('latin1');
    const pattern = this.#pattern;
    pattern.lastIndex = 0;
    for (let record = first, match = pattern.exec(bytes); match; match = pattern.exec(bytes)) {
      while (record < last && offset.get(record + 1) - base <= match.index) record++;
      const start = offset.get(record) - base;
      const end = start + length.get(record);
      if (match.index < start + contentStart.get(record)) {
        pattern.lastIndex = start + contentStart.get(record);
        continue;
      }
      const hit = pattern.lastIndex < end ? row.get(record) : 0;
      if (hit && !this.hits.get(hit)) {
        this.hits.set(hit, 1);
        onHit(hit);
      }
      pattern.lastIndex = Math.max(end, match.index + 1);
    }
    this.scanned = last;
  }
}
