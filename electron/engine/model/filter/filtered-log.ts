import { parseFilter } from '#shared/log/filter';
import { Column } from '../../system/column';
import type { Log } from '../log';
import { rowTest, type RowTest } from './row-test';
import { TextSearch } from './text-search';

/** The rows that pass a filter. Keeping up costs only the rows that are new or have changed. */
export class FilteredLog {
  readonly #searches: TextSearch[] = [];
  /** Absent for an empty filter, which needs no list. */
  readonly #passes: RowTest | undefined;
  readonly #matches = new Column();
  #matchCount = 0;
  #judgedRows = 0;
  #judgedChanges: number;
  #mutings: number;
  #notes: Record<string, string> | undefined;
  readonly #readsFindings: boolean;

  /** Throws a `FilterError`. */
  constructor(
    private readonly log: Log,
    readonly query: string,
  ) {
    this.#judgedChanges = log.index.rows.changeCount;
    this.#mutings = log.findings.mutings;
    const parsed = parseFilter(query);
    this.#readsFindings = parsed.some(({ tests }) =>
      tests.some((test) => test.field === 'rule' || (test.field === 'is' && test.value === 'finding')),
    );
    const terms = parsed.map(({ negated, tests }): RowTest => {
      const any = tests.map((test) => (test.field === 'text' ? this.#textTest(test.text) : rowTest(log, test)));
      const either = any.reduce((a, b) => (row) => a(row) || b(row));
      return negated ? (row) => !either(row) : either;
    });
    this.#passes = terms.length > 0 ? terms.reduce((a, b) => (row) => a(row) && b(row)) : undefined;
  }

  #textTest(text: string): RowTest {
    const search = new TextSearch(this.log, text);
    this.#searches.push(search);
    return (row) => search.hits.get(row) === 1 || (this.#notes?.[row]?.toLowerCase().includes(text) ?? false);
  }

  get #scannedRecords(): number {
    return Math.min(this.log.recording.count, ...this.#searches.map(({ scanned }) => scanned));
  }

  /** From 0 to 1 while a search is behind. */
  get progress(): number | undefined {
    const { count } = this.log.recording;
    return this.#scannedRecords < count ? this.#scannedRecords / count : undefined;
  }

  /** Waits for the findings that were put off, if the filter depends on them. */
  async settled(): Promise<void> {
    if (this.#readsFindings) await this.log.findings.settled();
  }

  /** Takes in what has happened, searching for about `budgetMs` at most. */
  update(budgetMs = Infinity): void {
    const passes = this.#passes;
    if (!passes) return;
    const { rows, findings } = this.log.index;
    if (this.#readsFindings && this.#mutings !== findings.mutings) this.#judgedRows = this.#matchCount = 0;
    this.#mutings = findings.mutings;
    const stopAt = performance.now() + budgetMs;
    const rejudge = (row: number) => {
      if (row <= this.#judgedRows) this.#rejudge(row, passes(row));
    };
    const [earlierNotes, notes] = [this.#notes, this.log.notes()];
    this.#notes = notes;
    // A stranger's file may have a note on a row that cannot exist.
    if (notes !== earlierNotes)
      for (const row of Object.keys({ ...earlierNotes, ...notes })) if (/^[1-9]\d*$/.test(row)) rejudge(Number(row));
    while (this.progress !== undefined && performance.now() < stopAt)
      for (const search of this.#searches) search.step(rejudge);
    while (this.#judgedChanges < rows.changeCount) rejudge(rows.changes.get(this.#judgedChanges++));
    // A row is judged only once its first record has been searched, or a negated search would let it flash by.
    const scanned = this.#scannedRecords;
    const searched = (row: number) => scanned === this.log.recording.count || rows.firstRecord(row) <= scanned;
    while (this.#judgedRows < rows.count && searched(this.#judgedRows + 1)) {
      if (passes(++this.#judgedRows)) this.#matches.set(this.#matchCount++, this.#judgedRows);
    }
  }

  #rejudge(row: number, passes: boolean): void {
    const position = this.#matches.lowerBound(row, 0, this.#matchCount);
    const listed = position < this.#matchCount && this.#matches.get(position) === row;
    if (passes && !listed) this.#matches.insert(position, row, this.#matchCount++);
    else if (!passes && listed) this.#matches.remove(position, this.#matchCount--);
  }

  get count(): number {
    return this.#passes ? this.#matchCount : this.log.index.rows.count;
  }

  rowAt(position: number): number {
    return this.#passes ? this.#matches.get(position) : position + 1;
  }

  /** The position of the first row from `row` on, or else of the last. */
  nearest(row: number): number {
    const position = this.#passes ? this.#matches.lowerBound(row, 0, this.#matchCount) : row - 1;
    return Math.max(0, Math.min(position, this.count - 1));
  }

  positionOf(row: number): number {
    const position = this.nearest(row);
    return this.count > 0 && this.rowAt(position) === row ? position : -1;
  }

  *[Symbol.iterator](): Generator<number> {
    for (let position = 0; position < this.count; position++) yield this.rowAt(position);
  }
}
