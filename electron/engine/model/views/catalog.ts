// A server's tools, resources and prompts, as its latest listing in the recording has them.
import type { Entry, ListState } from '#shared/api/servers';
import { clip } from '#shared/format';
import { itemsAt, textAt } from '#shared/json/spans';
import { asArray, asString, dig, isObject } from '#shared/json/value';
import { LISTS, type ListKind } from '#shared/wire/lists';
import { mirroredParameters } from '#shared/wire/mcp-headers';
import { isModern } from '#shared/wire/revisions';
import type { Content } from '../../recording/records';
import type { Conversation, Listing } from '../index/conversation';
import type { Log } from '../log';
import { responseOf } from '../payloads';

const HINTS = Object.entries({
  readOnlyHint: 'read-only',
  destructiveHint: 'destructive',
  idempotentHint: 'idempotent',
  openWorldHint: 'open-world',
});

export interface Listed {
  entry: Entry;
  value: unknown;
  /** The text of the response that lists it, and its place there. */
  page: string;
  position: number;
  /** The length of its definition, once someone has asked. */
  chars?: number;
}

export const pagesOf = (log: Log, listing: Listing | undefined): Content[] =>
  listing?.pages.flatMap((row) => responseOf(log, row) ?? []) ?? [];

export const definitionsIn = (kind: ListKind, pages: Content[]): string[] =>
  pages.flatMap(({ text }) => itemsAt(text, 'result', LISTS[kind].member));

export const definitionText = (kind: ListKind, { page, position }: Listed): string | undefined =>
  textAt(page, 'result', LISTS[kind].member, position);

export const schemaText = ({ page, position }: Listed, which: 'inputSchema' | 'outputSchema'): string | undefined =>
  textAt(page, 'result', LISTS.tools.member, position, which);

function problemOf(
  kind: ListKind,
  value: unknown,
  checkHeaders: boolean,
): Pick<Entry, 'problem' | 'rejected'> | undefined {
  const { key } = LISTS[kind];
  if (!isObject(value)) return { problem: 'This entry is not an object.', rejected: true };
  if (typeof value[key] !== 'string') return { problem: `This entry has no "${key}".`, rejected: true };
  if (kind !== 'tools') return undefined;
  if (!isObject(value.inputSchema))
    return { problem: 'This tool has no inputSchema object, so most clients refuse the whole list.' };
  const problem = checkHeaders ? mirroredParameters(value.inputSchema).problem : undefined;
  if (problem) return { problem: `${problem} A client on Streamable HTTP must reject this tool.`, rejected: true };
  return value.inputSchema.type === 'object'
    ? undefined
    : { problem: 'The inputSchema of this tool does not have "type": "object".' };
}

/** `mirrorsHeaders` says that `x-mcp-header` matters on this connection. */
export function listedIn(kind: ListKind, pages: Content[], mirrorsHeaders: boolean): Map<string, Listed> {
  const listed = new Map<string, Listed>();
  for (const { text, value: response } of pages) {
    const checkHeaders = mirrorsHeaders && text.includes('x-mcp-header');
    asArray(dig(response, 'result', LISTS[kind].member)).forEach((value, position) => {
      const name = asString(dig(value, LISTS[kind].key));
      const repeated = name !== undefined && listed.has(name);
      const annotations = dig(value, 'annotations');
      const hints = annotations ? HINTS.flatMap(([flag, word]) => (dig(annotations, flag) === true ? [word] : [])) : [];
      const summary = asString(dig(value, 'description'));
      const entry: Entry = {
        key: name === undefined || repeated ? `${name ?? 'entry'} #${listed.size + 1}` : name,
        title: asString(
          dig(value, 'title') ??
            dig(annotations, 'title') ??
            (LISTS[kind].key === 'name' ? undefined : dig(value, 'name')),
        ),
        summary: summary && clip(summary, 160),
        hints: hints.length > 0 ? hints : undefined,
        problem: repeated ? `An earlier entry is also called "${name}".` : undefined,
        ...problemOf(kind, value, checkHeaders),
      };
      listed.set(entry.key, { entry, value, page: text, position });
    });
  }
  return listed;
}

/** The server's newest connection that has listed `kind`, up to connection `latest`. */
export const listerOf = (
  { index }: Log,
  serverId: string,
  kind: ListKind,
  latest = Infinity,
): Conversation | undefined =>
  index.connectionsTo(serverId).findLast(({ lists, number }) => number <= latest && lists[kind]);

/** `failure` says why the live listing got no answer. */
export function listStateOf(log: Log, serverId: string, kind: ListKind, failure?: string): ListState | undefined {
  const lister = listerOf(log, serverId, kind);
  const listing = lister?.lists[kind];
  const problem = failure ?? listing?.problem;
  if (!listing) return problem ? { version: 0, count: 0, problem } : undefined;
  const growing = (listing.more && !lister.closed && !problem) || undefined;
  return { version: listing.pages.at(-1) ?? 0, count: listing.count, problem, growing };
}

export class Catalog {
  /** One listing of each server and kind is kept parsed. */
  readonly #parsed = new Map<string, { listing: Listing; listed: Map<string, Listed> }>();

  constructor(private readonly log: Log) {}

  of(serverId: string, kind: ListKind, latest?: number): Map<string, Listed> {
    const conversation = listerOf(this.log, serverId, kind, latest);
    const listing = conversation?.lists[kind];
    if (!conversation || !listing) return new Map();
    const key = `${kind} ${serverId}`;
    let parsed = this.#parsed.get(key);
    if (parsed?.listing !== listing) {
      const mirrorsHeaders = conversation.transport === 'http' && isModern(conversation.revision);
      parsed = { listing, listed: listedIn(kind, pagesOf(this.log, listing), mirrorsHeaders) };
      this.#parsed.set(key, parsed);
    }
    return parsed.listed;
  }
}
