// Lists what a file would hide, and what it would show that deserves a look.
import type { ReportedValue, SecretReport, ValueState } from '#shared/api/secrets';
import { formatPath } from '#shared/fixtures/paths';
import { clip } from '#shared/format';
import { childSpans, skipSpace, type ChildSpan, type JsonPath } from '#shared/json/spans';
import { tryParse } from '#shared/json/value';
import { limits } from '#shared/limits';
import type { Source } from '#shared/secrets/found';
import { hasMask, MASK, maskName } from '#shared/secrets/masks';
import type { ServerConfig } from '#shared/servers/config';
import { textsOf } from '#shared/servers/variables';
import type { Work } from '#shared/work';
import { decodeRecord } from '../../recording/codec';
import { sourceOf } from '../../recording/masking/mask-record';
import { isSessionMask } from '../../recording/masking/session-ids';
import { isTraffic, wireText, type SessionEdits, type WireRecord } from '../../recording/records';
import type { Gate } from './gate';

const PLACE_CHARS = 120;
const RECORDS_A_STEP = 200;

/** What a file may hold besides the requests and responses of its rows. */
export type Held = 'settings' | 'request heads' | 'response heads' | 'notifications';

/** A reported value, with what a choice about it needs. */
export interface ListedSecret extends Omit<ReportedValue, 'id'> {
  value?: string;
  serverIds: Set<string>;
}

export interface Report extends Omit<SecretReport, 'values'> {
  values: ListedSecret[];
}

/** Where a text stands. `at` names a place inside it. */
interface Where {
  row?: number;
  serverId?: string;
  at: (offset: number) => string;
}

/** The start and the end tell tokens apart, and a short password has no characters to spare. */
function excerptOf(value: string): string {
  const shown = Math.min(4, Math.floor(value.length / 6));
  return `${value.slice(0, Math.max(1, shown))}…${value.slice(value.length - shown)}`.toWellFormed();
}

/** The innermost value that holds `offset`. */
function pathAt(json: string, offset: number): { path: JsonPath; start: number } {
  const path: (string | number)[] = [];
  for (let start = skipSpace(json, 0); ;) {
    let inner: ChildSpan | undefined;
    for (inner of childSpans(json, start)) if (inner.end > offset) break;
    if (!inner || inner.start > offset || path.length >= PLACE_CHARS) return { path, start: inner ? offset : start };
    path.push(inner.key);
    start = inner.start;
  }
}

function placeIn(record: WireRecord, text: string, offset: number): string {
  if (!isTraffic(record)) return 'event';
  if (record.form === 'json') {
    const { path, start } = pathAt(text, offset);
    const line = (text.slice(start, offset).match(/\\./g) ?? []).filter((escape) => escape === '\\n').length + 1;
    return clip(formatPath(path), PLACE_CHARS) + (line > 1 ? `, line ${line}` : '');
  }
  if (record.type !== 'head') return { line: 'line', stderr: 'stderr', body: 'body', sse: 'stream event' }[record.type];
  const lineStart = text.lastIndexOf('\n', offset) + 1;
  return lineStart === 0 ? 'URL' : clip(`header ${text.slice(lineStart, offset).split(':')[0]}`, PLACE_CHARS);
}

/** Takes what has passed the gate. */
export class SecretReporter {
  readonly #listed = { masked: new Map<string, ListedSecret>(), readable: new Map<string, ListedSecret>() };
  readonly #unlisted = new Set<string>();
  readonly #sessionIds = new Set<string>();

  constructor(private readonly gate: Gate) {}

  #note(state: ValueState, name: string, value: string | undefined, offset: number, where: Where): void {
    const { row, serverId, at } = where;
    const list = this.#listed[state === 'masked' ? state : 'readable'];
    const key = value === undefined ? name : ` ${value}`;
    let listed = list.get(key);
    if (!listed && list.size >= limits.reportedValues) return void this.#unlisted.add(key);
    listed ??= {
      state,
      name,
      value,
      excerpt: value && excerptOf(value),
      row,
      place: at(offset),
      count: 0,
      serverIds: new Set(),
    };
    list.set(key, listed);
    listed.count++;
    if (serverId !== undefined) listed.serverIds.add(serverId);
  }

  #masks(text: string, where: Where, valueOf: (name: string) => string | undefined = this.gate.vault.reveal): void {
    for (const { 1: name = '', index } of hasMask(text) ? text.matchAll(MASK) : []) {
      if (isSessionMask(name)) this.#sessionIds.add(name);
      else this.#note('masked', name, valueOf(name), index, where);
    }
  }

  #readable(text: string, isJson: boolean, source: Source, where: Where): void {
    const { vault } = this.gate;
    let end = 0;
    for (const found of vault.doubtsIn(text, isJson, source)) {
      const name = maskName(found.name);
      const plain = vault.table.isPlain(name, found.value);
      if (found.start < end || !(plain || found.doubtful)) continue;
      end = found.end;
      this.#note(plain ? 'plain' : 'doubtful', name, found.value, found.start, where);
    }
  }

  text(text: string, place: string, row?: number): void {
    const where = { row, serverId: this.#serverIdOf(row), at: () => place };
    this.#masks(text, where);
    this.#readable(text, tryParse(text) !== undefined, 'received', where);
  }

  #serverIdOf(row = 0): string | undefined {
    return this.gate.log.index.conversationOf(row)?.server.id;
  }

  server(config: ServerConfig): void {
    const where = { serverId: config.id, at: () => `settings of ${config.name}` };
    for (const text of textsOf(config.target)) {
      this.#masks(text, where, (name) => this.gate.settingValue(config, name));
      this.#readable(text, false, 'received', where);
    }
  }

  edits({ servers = [], notes = {}, windowState }: SessionEdits): void {
    for (const server of servers) this.server(server);
    for (const [row, note] of Object.entries(notes)) this.text(note, 'note', Number(row));
    if (windowState) this.text(windowState, 'draft');
  }

  #record(record: WireRecord, row: number): void {
    if (record.type === 'connection') return this.server(record.server);
    const isJson = isTraffic(record) && record.form === 'json';
    const text = isTraffic(record) ? (isJson ? record.text : wireText(record)) : 'message' in record && record.message;
    if (!text) return;
    const where = {
      row: row || undefined,
      serverId: this.#serverIdOf(row),
      at: (offset: number) => placeIn(record, text, offset),
    };
    this.#masks(text, where);
    this.#readable(text, isJson, isTraffic(record) && record.type !== 'head' ? sourceOf(record) : 'received', where);
  }

  /** Takes the records that `isWanted` picks by their number, and passes them through the gate itself. */
  *records(isWanted: (number: number) => boolean = () => true): Work<void> {
    const { gate } = this;
    const { records } = gate.log.index;
    for (let number = 1, { count } = gate.log.recording; number <= count; number++) {
      if (number % RECORDS_A_STEP === 0) yield number / count;
      const line = isWanted(number) ? gate.log.lineOf(number) : '';
      const record =
        line && (hasMask(line) || gate.mayChange(line) || gate.vault.mayHoldDoubt(line)) && decodeRecord(line);
      if (record) this.#record(gate.record(record), records.row.get(number));
    }
  }

  /** Takes these rows with their calls, and of their other parts those that `holds` accepts. */
  rows(selected: number[], holds: (part: Held) => boolean): Work<void> {
    const { gate } = this;
    const { index } = gate.log;
    const { rows, records } = index;
    const chosen = new Set(selected);
    const conversations = new Set(selected.flatMap((row) => index.conversationOf(row) ?? []));
    if (holds('settings')) for (const { server } of conversations) this.server(gate.server(server));
    return this.records((number) => {
      const row = records.row.get(number);
      if (!chosen.has(row) && !chosen.has(rows.root(row)) && !chosen.has(records.streamRow.get(number))) return false;
      if (number === rows.requestHead.get(row)) return holds('request heads');
      if (number === rows.responseHead.get(row)) return holds('response heads');
      return rows.kind(row) !== 'notification' || rows.direction(row) === 'out' || holds('notifications');
    });
  }

  get report(): Report {
    const readable = (wanted: ValueState) =>
      [...this.#listed.readable.values()].filter(({ state }) => state === wanted);
    return {
      values: [...readable('doubtful'), ...this.#listed.masked.values(), ...readable('plain')],
      unlisted: this.#unlisted.size,
      sessionIds: this.#sessionIds.size,
    };
  }
}
