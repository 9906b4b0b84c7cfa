// What a fixture tells of its server without having recorded it: an opening, and lists.
import { arrayText, objectText, quote } from '#shared/json/edit';
import { entriesAt, itemsAt, stringAt, textAt } from '#shared/json/spans';
import { typeOfText } from '#shared/json/tree';
import { LIST_KINDS, LISTS, type ListKind } from '#shared/wire/lists';
import { META, TASKS_EXTENSION } from '#shared/wire/revisions';
import { VERSION } from '../../system/version';
import type { Recorded } from './answers';

const USES: Partial<Record<ListKind, string>> = {
  tools: 'tools/call',
  prompts: 'prompts/get',
  resources: 'resources/read',
};

/** By the first word of a method. */
const CAPABILITIES = new Map([
  ['tools', 'tools'],
  ['prompts', 'prompts'],
  ['resources', 'resources'],
  ['completion', 'completions'],
  ['logging', 'logging'],
]);

export const resultOf = (recorded: Recorded | undefined): string | undefined =>
  textAt(recorded?.response?.body ?? '', 'result');

const wasUnknown = ({ response }: Recorded): boolean =>
  !!response?.body?.includes('"error"') && /unknown|not found/i.test(textAt(response.body, 'error', 'message') ?? '');

function definitionFrom(kind: ListKind, subject: string, uses: Recorded[]): string {
  const name = quote(subject);
  if (kind === 'resources') return objectText({ uri: name, name });
  const types = new Map<string, Set<string>>();
  for (const { params } of uses) {
    for (const [key, value] of entriesAt(params, 'arguments')) {
      types.set(String(key), (types.get(String(key)) ?? new Set<string>()).add(typeOfText(value)));
    }
  }
  if (kind === 'prompts')
    return JSON.stringify({ name: subject, arguments: Array.from(types.keys(), (key) => ({ name: key })) });
  const properties = Array.from(types, ([key, [type, ...others]]) => [key, others.length > 0 ? {} : { type }] as const);
  return JSON.stringify({ name: subject, inputSchema: { type: 'object', properties: Object.fromEntries(properties) } });
}

function groupBy(all: Recorded[], field: 'method' | 'subject'): Map<string, Recorded[]> {
  const groups = new Map<string, Recorded[]>();
  for (const one of all) if (!groups.get(one[field])?.push(one)) groups.set(one[field], [one]);
  return groups;
}

export class Implied {
  readonly #byMethod: Map<string, Recorded[]>;
  readonly #lists = new Map<ListKind, { listed: Map<string, string>; used: Map<string, string> }>();

  constructor(private readonly recorded: Recorded[]) {
    this.#byMethod = groupBy(recorded, 'method');
  }

  callsOf(method: string | undefined): Recorded[] {
    return this.#byMethod.get(method ?? '') ?? [];
  }

  /** The definitions on recorded pages, and those made up for what was only used. */
  #entries(kind: ListKind) {
    const known = this.#lists.get(kind);
    if (known) return known;
    const { method, member, key } = LISTS[kind];
    const definitions = this.callsOf(method).flatMap((page) => itemsAt(resultOf(page) ?? '', member));
    const listed = new Map(definitions.map((text) => [stringAt(text, key) ?? '', text]));
    const unlisted = this.callsOf(USES[kind]).filter((use) => !listed.has(use.subject) && !wasUnknown(use));
    const uses = groupBy(unlisted, 'subject');
    const used = new Map(Array.from(uses, ([subject, all]) => [subject, definitionFrom(kind, subject, all)]));
    this.#lists.set(kind, { listed, used });
    return { listed, used };
  }

  names(kind: ListKind): string[] {
    const { listed, used } = this.#entries(kind);
    return [...listed.keys(), ...used.keys()];
  }

  /** A page that the fixture lacks: the first, or the one after a recorded page. Nothing for any other cursor. */
  page(kind: ListKind, cursor: string | undefined): string | undefined {
    const { listed, used } = this.#entries(kind);
    const { method, member } = LISTS[kind];
    if (cursor && !this.callsOf(method).some((page) => textAt(resultOf(page) ?? '', 'nextCursor') === cursor))
      return undefined;
    return objectText([[member, arrayText([...(cursor ? [] : listed.values()), ...used.values()])]]);
  }

  #capabilities(declared: string, modern: boolean): string {
    const methods = [...this.#byMethod.keys()];
    const has = (name: string) => methods.some((method) => method.startsWith(name));
    const logs = this.recorded.some(({ during }) =>
      during.some(({ body }) => body.includes('"notifications/message"')),
    );
    const names = new Set([
      ...[...CAPABILITIES].flatMap(([word, name]) => (has(`${word}/`) ? name : [])),
      ...LIST_KINDS.flatMap((kind) => (textAt(declared, LISTS[kind].capability) ? LISTS[kind].capability : [])),
      ...(logs ? ['logging'] : []),
    ]);
    const capabilities = new Map(Array.from(names, (name) => [name, '{}']));
    if (has('resources/subscribe')) capabilities.set('resources', '{"subscribe":true}');
    if (has('tasks/') && modern) capabilities.set('extensions', objectText([[TASKS_EXTENSION, '{}']]));
    if (has('tasks/') && !modern) capabilities.set('tasks', '{"requests":{"tools":{"call":{}}}}');
    return objectText([...capabilities]);
  }

  /** The result of `server/discover` or `initialize`, under the recorded server's name where that is known. */
  opening(revision: string, modern: boolean): string {
    const opening =
      [...this.callsOf('initialize'), ...this.callsOf('server/discover')].map(resultOf).find(Boolean) ?? '{}';
    const signed = this.recorded.find(({ response }) => response?.body?.includes(META.serverInfo));
    const serverInfo =
      textAt(opening, 'serverInfo') ??
      textAt(resultOf(signed) ?? '', '_meta', META.serverInfo) ??
      JSON.stringify({ name: 'wirelens-mock', version: VERSION });
    return objectText({
      ...(modern
        ? { supportedVersions: arrayText([quote(revision)]), _meta: objectText([[META.serverInfo, serverInfo]]) }
        : { protocolVersion: quote(revision), serverInfo }),
      capabilities: this.#capabilities(textAt(opening, 'capabilities') ?? '{}', modern),
      instructions: textAt(opening, 'instructions'),
    });
  }
}
