import { clip } from '#shared/format';
import { byLevel, graver, LEVELS, type Finding, type FindingGroup, type Level } from '#shared/rules/rule';
import { Column, Words } from '../../system/column';
import type { Conversation } from '../index/conversation';
import type { RowTable } from '../index/tables';
import { Backlog } from './backlog';

const MESSAGE_CHARS = 600;
/** Past this many different sentences of one rule, a finding keeps only its rule and row. */
const MESSAGES_PER_RULE = 1000;
const UNWORDED = 'This row breaks the rule too. The earlier findings of this rule give details.';

interface Tally {
  level: Level;
  count: number;
  /** The number of the finding on the earliest row. */
  first: number;
}

/** The findings of one recording, at a few bytes each. A row has at most one for each rule. */
export class Findings {
  /** Changes whenever an answer might. */
  version = 0;
  /** Changes when the muted rules do. */
  mutings = 0;
  readonly backlog = new Backlog();
  #count = 0;
  readonly #rules = new Words();
  readonly #messages = new Words();
  readonly #wordings = new Column();
  readonly #row = new Column();
  readonly #rule = new Column();
  readonly #level = new Column(Uint8Array);
  readonly #message = new Column();
  /** By row its newest finding, and by finding the one before it on that row. */
  readonly #newest = new Column();
  readonly #previous = new Column();
  readonly #tallies = new Map<number, Map<string, Tally>>();
  readonly #muted = new Map<string, readonly string[]>();

  constructor(private readonly index: { rows: RowTable; conversation(connection: number): Conversation | undefined }) {}

  add({ rule, level, row, message }: Finding): void {
    const { rows } = this.index;
    const ruleNumber = this.#rules.numberOf(rule);
    if (!(row >= 1 && row <= rows.count)) return;
    for (let at = this.#newest.get(row); at; at = this.#previous.get(at)) if (this.#rule.get(at) === ruleNumber) return;
    const number = ++this.#count;
    this.#row.set(number, row);
    this.#rule.set(number, ruleNumber);
    this.#level.set(number, LEVELS.indexOf(level));
    this.#message.set(number, this.#word(ruleNumber, clip(message, MESSAGE_CHARS)));
    this.#previous.set(number, this.#newest.get(row));
    this.#newest.set(row, number);
    this.#tally(rows.connection.get(row), rule, level, number);
    rows.touch(row);
    this.version++;
  }

  #word(rule: number, message: string): number {
    const known = this.#messages.find(message);
    if (known !== undefined || this.#wordings.get(rule) >= MESSAGES_PER_RULE) return known ?? 0;
    this.#wordings.set(rule, this.#wordings.get(rule) + 1);
    // A copy, because a slice of a payload would keep all of the payload in memory.
    return this.#messages.numberOf(Buffer.from(message).toString());
  }

  #tally(connection: number, rule: string, level: Level, number: number): void {
    let tallies = this.#tallies.get(connection);
    if (!tallies) this.#tallies.set(connection, (tallies = new Map()));
    const tally = tallies.get(rule);
    if (!tally) return void tallies.set(rule, { level, count: 1, first: number });
    tally.count++;
    tally.level = graver(tally.level, level);
    if (this.#row.get(number) < this.#row.get(tally.first)) tally.first = number;
  }

  /** Resolves when the checks that were put off are done. */
  settled(): Promise<void> {
    return this.backlog.finish();
  }

  /** Replaces the muted rules that the recording gives for a server. */
  setMuted(serverId: string, rules: readonly string[]): void {
    if (this.#muted.get(serverId) === rules) return;
    this.#muted.set(serverId, rules);
    if (this.#count === 0) return;
    this.version++;
    this.mutings++;
  }

  #isMuted(connection: number, rule: string): boolean {
    const server = this.index.conversation(connection)?.server;
    return server !== undefined && (this.#muted.get(server.id) ?? server.options.mutedRules).includes(rule);
  }

  #at(number: number): Finding {
    return {
      rule: this.#rules.at(this.#rule.get(number)),
      level: LEVELS[this.#level.get(number)] ?? 'note',
      row: this.#row.get(number),
      message: this.#messages.at(this.#message.get(number)) || UNWORDED,
    };
  }

  /** Whether the row has a finding that is not muted, of a rule that passes `test`. */
  has(row: number, test: (rule: string) => boolean = () => true): boolean {
    for (let at = this.#newest.get(row); at; at = this.#previous.get(at)) {
      const rule = this.#rules.at(this.#rule.get(at));
      if (test(rule) && !this.#isMuted(this.index.rows.connection.get(row), rule)) return true;
    }
    return false;
  }

  /** The row's findings that are not muted, gravest first. */
  ofRow(row: number): Finding[] {
    const found: Finding[] = [];
    for (let at = this.#newest.get(row); at; at = this.#previous.get(at)) found.unshift(this.#at(at));
    return found.filter(({ rule }) => !this.#isMuted(this.index.rows.connection.get(row), rule)).sort(byLevel);
  }

  /** The findings that are not muted, by rule, gravest first. `within` picks connections by their number. */
  groups(within: (connection: number) => boolean = () => true, muted = false): FindingGroup[] {
    const groups = new Map<string, FindingGroup>();
    for (const [connection, tallies] of this.#tallies) {
      if (!within(connection)) continue;
      for (const [rule, { level, count, first }] of tallies) {
        if (this.#isMuted(connection, rule) !== muted) continue;
        const group = groups.get(rule);
        if (group) Object.assign(group, { level: graver(group.level, level), count: group.count + count });
        else groups.set(rule, { rule, level, count, first: this.#at(first) });
      }
    }
    return [...groups.values()].sort((a, b) => byLevel(a, b) || a.first.row - b.first.row);
  }

  /** Every finding that is not muted, in the order of the rows. Await `settled` first. */
  *[Symbol.iterator](): Generator<Finding> {
    for (let row = 1; row <= this.index.rows.count; row++) if (this.#newest.get(row)) yield* this.ofRow(row);
  }
}
