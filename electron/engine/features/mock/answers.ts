// Finds the recorded answer to a request.
import { canonicalText } from '#shared/contract/canonical';
import { differences } from '#shared/fixtures/compare';
import type { Exchange } from '#shared/fixtures/fixture';
import { itemsAt, textAt } from '#shared/json/spans';
import { parseTree, printTree, type JsonNode } from '#shared/json/tree';
import { asString, dig, tryParse } from '#shared/json/value';
import { hasMask, replaceMasks } from '#shared/secrets/masks';
import { subjectOf } from '#shared/wire/message';
import { answersKey, identify, type ValueOf } from './rivals';

export interface Request {
  method: string;
  /** JSON text, as it came. */
  params: string;
}

export interface Recorded extends Request, Pick<Exchange, 'during' | 'response'> {
  /** Its place among the recorded requests. */
  number: number;
  subject: string;
}

/** The recordings of one request. */
interface Queue {
  answers: [Recorded, ...Recorded[]];
  served: number;
  /** What `answersKey` gives, once it was needed. */
  key?: string;
}

/** `count` recorded requests fit, and only these masks tell them apart. */
export interface Ambiguity {
  count: number;
  masks: string[];
}

/** Leaves out `_meta`, and treats empty arguments as none, since clients differ in both. */
function matched(params: string): JsonNode {
  const node = parseTree(params);
  if (node.type !== 'object') return node;
  const isEmpty = (value: JsonNode) => value.type === 'null' || (value.type === 'object' && value.members.length === 0);
  const members = node.members.filter(([key, value]) => key !== '_meta' && !(key === 'arguments' && isEmpty(value)));
  return { type: 'object', members };
}

export const matchedParams = ({ params }: Request): string => printTree(matched(params));

/** `node` with `null` at each place that `isOpen` picks. */
function blanked(node: JsonNode, isOpen: (path: string, node: JsonNode) => boolean, path = ''): JsonNode {
  if (isOpen(path, node)) return { type: 'null', text: 'null' };
  const inner = (child: JsonNode, key: string | number) => blanked(child, isOpen, `${path}/${key}`);
  if (node.type === 'array') return { type: 'array', items: node.items.map(inner) };
  if (node.type !== 'object') return node;
  return { type: 'object', members: node.members.map(([key, child]) => [key, inner(child, key)]) };
}

const fits = (recorded: Request, live: Request): boolean =>
  differences(matchedParams(recorded), matchedParams(live)).every(
    ({ expected = '' }) => hasMask(expected) && replaceMasks(expected, () => '') === '""',
  );

/** A batch counts as its requests, one by one. */
function singleExchanges(exchange: Exchange): Exchange[] {
  if (!exchange.request.body.startsWith('[')) return [exchange];
  const answers = new Map(itemsAt(exchange.response?.body ?? '').map((body) => [textAt(body, 'id'), body]));
  return itemsAt(exchange.request.body).map((body, index) => ({
    request: { body },
    during: index === 0 ? exchange.during : [],
    response: { body: answers.get(textAt(body, 'id')) },
  }));
}

/** How many characters two texts share at their start and their end. */
function likeness(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return start + end;
}

export class RecordedAnswers {
  readonly recorded: Recorded[] = [];
  readonly #queues = new Map<string, Queue>();
  /** For each set of places at which requests have masks, those requests by what the rest of them holds. */
  readonly #masked = new Map<string, { paths: Set<string>; queues: Map<string, Queue[]> }>();

  /** For live requests that fit several recorded ones with the same answers. Each is another caller's. */
  readonly #interchangeable = new Map<string, Queue>();

  constructor(private readonly secretOf: ValueOf) {}

  add(exchange: Exchange): void {
    for (const { request, during, response } of singleExchanges(exchange)) {
      const value = tryParse(request.body);
      const method = asString(dig(value, 'method'));
      if (method === undefined || dig(value, 'id') === undefined) continue;
      const params = textAt(request.body, 'params') ?? '{}';
      const subject = subjectOf({ params: dig(value, 'params') });
      this.#add({ number: this.recorded.length, method, params, subject, during, response });
    }
  }

  #add(recorded: Recorded): void {
    this.recorded.push(recorded);
    const params = matched(recorded.params);
    const key = recorded.method + canonicalText(params);
    const known = this.#queues.get(key);
    if (known) return void known.answers.push(recorded);
    const queue: Queue = { answers: [recorded], served: 0 };
    this.#queues.set(key, queue);
    if (!hasMask(key)) return;
    const paths = new Set<string>();
    const rest = blanked(params, (path, node) => node.type === 'string' && hasMask(node.text) && !!paths.add(path));
    const places = [...paths].sort().join();
    const group = this.#masked.get(places) ?? { paths, queues: new Map<string, Queue[]>() };
    const restKey = recorded.method + canonicalText(rest);
    const alike = group.queues.get(restKey) ?? [];
    alike.push(queue);
    this.#masked.set(places, group);
    group.queues.set(restKey, alike);
  }

  /** A request that has the text itself at some place comes before one that has a mask there. */
  #fitting(request: Request, params: JsonNode): Queue[] {
    const groups = [...this.#masked.values()].flatMap(({ paths, queues }) => {
      const alike = queues.get(request.method + canonicalText(blanked(params, (path) => paths.has(path)))) ?? [];
      const fitting = alike.filter(({ answers }) => fits(answers[0], request));
      return fitting.length > 0 ? [{ paths, fitting }] : [];
    });
    const isWithin = (a: Set<string>, b: Set<string>) => a.size < b.size && [...a].every((path) => b.has(path));
    return groups.flatMap(({ paths, fitting }) =>
      groups.some((other) => isWithin(other.paths, paths)) ? [] : fitting,
    );
  }

  #queueOf(request: Request): Queue | Ambiguity | undefined {
    const params = matched(request.params);
    const key = request.method + canonicalText(params);
    const known = this.#queues.get(key) ?? this.#interchangeable.get(key);
    if (known) return known;
    const fitting = this.#fitting(request, params);
    if (fitting.length <= 1) return fitting[0];
    const rivals = new Map(fitting.map((queue) => [queue, matchedParams(queue.answers[0])]));
    const { identified, masks } = identify(rivals, printTree(params), this.secretOf);
    const [first, ...others] = identified.length > 0 ? identified : fitting;
    if (!first || others.length === 0) return first;
    const keyOf = (queue: Queue) => (queue.key ??= answersKey(queue.answers));
    if (others.some((other) => keyOf(other) !== keyOf(first))) return { count: others.length + 1, masks };
    const queue = { answers: first.answers, served: 0 };
    if (queue.answers.length > 1) this.#interchangeable.set(key, queue);
    return queue;
  }

  /** The request's answers in turn, and after the last one that one again. */
  take(request: Request): Recorded | Ambiguity | undefined {
    const queue = this.#queueOf(request);
    if (!queue || 'masks' in queue) return queue;
    return queue.answers[Math.min(queue.served++, queue.answers.length - 1)];
  }

  /** The same method counts most, then the same tool, prompt or URI, then the text of the parameters. */
  nearest({ method, params }: Request): Recorded | undefined {
    const subject = subjectOf({ params: tryParse(params) });
    const key = method + canonicalText(matched(params));
    const closeness = (a: string, b: string) => likeness(a, b) / Math.max(a.length, b.length, 1);
    let best: { score: number; recorded: Recorded } | undefined;
    for (const [other, { answers }] of this.#queues) {
      const [recorded] = answers;
      const score =
        1e6 * closeness(method, recorded.method) + 1e3 * closeness(subject, recorded.subject) + closeness(key, other);
      if (!best || score > best.score) best = { score, recorded };
    }
    return best?.recorded;
  }
}
