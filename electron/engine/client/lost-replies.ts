// Recognises a reply that no client could read or pair, so that its request need not wait for the timeout.
import type { Failure } from '#shared/api/servers';
import { asObject, dig, tryParse } from '#shared/json/value';
import { repliesIn, SpreadReader } from '#shared/wire/buried';
import { CARRIER_FLAWS, fixOf, flawOf, type Flaw } from '#shared/wire/flaws';
import { describeRpcError, idKey, isRefusal } from '#shared/wire/message';
import type { Content } from '../recording/records';
import { excerpt, type Masker } from '../system/failure';

/** A server that logs its reply sends the real one right behind. */
const REAL_REPLY_MS = 250;
/** For evidence that a sound server gives more readily. */
const PATIENT_MS = 750;
const CONTEXT_CHARS = 150;
const MAX_REMEMBERED = 1000;

/** What seems to be a request's reply, and why it is none. */
export interface Evidence {
  flaw: Flaw;
  text: string;
}

export interface Suspect {
  /** The keys of the requests that have no answer yet. A batch has several. */
  ids: Set<string>;
  /** What explains the failure if no real reply comes. */
  evidence?: Evidence;
  /** Fails the request with its evidence, unless it has ended. */
  blame(): void;
}

const visible = (text: string): string =>
  text.replace(/[\0-\x08\x0b-\x1f\uFEFF]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The text around the flaw. Masking moves it, so it is looked for again. */
function surroundings({ flaw, text }: Evidence, mask: Masker): string | undefined {
  // Between its zero bytes a secret is not recognised.
  if (flaw.code === 'utf16') return undefined;
  const masked = mask(text);
  const at = (masked === text || flaw.at === undefined ? flaw.at : flawOf(masked, undefined)?.at) ?? 0;
  const shown = at > CONTEXT_CHARS ? masked.slice(at - CONTEXT_CHARS).replace(/^[^\s"'<>]{0,100}/, '…') : masked;
  return visible(excerpt(shown.trim(), 2 * CONTEXT_CHARS, (plain) => plain)) || undefined;
}

export const lostFailure = (call: string, evidence: Evidence, mask: Masker): Failure => ({
  message: `The reply to ${call} was lost: ${mask(evidence.flaw.what)}.`,
  hint: fixOf(evidence.flaw),
  output: surroundings(evidence, mask),
});

/** For a response that is meant for the request `asked`, and does not say so. */
export function wrongId({ text, value }: Content, asked: Iterable<string>): Evidence {
  const id = dig(value, 'id');
  const has = id === undefined ? 'no id' : `the id ${idKey(id, text)}`;
  const error = isRefusal(value) ? `. It is the error: ${describeRpcError(dig(value, 'error'))}` : '';
  const what = `it has ${has}, but the request had ${[...asked].join(', ')}, so no client can pair them${error}`;
  return { flaw: { code: 'id', what }, text };
}

export function suspect(request: Suspect, evidence: Evidence, waitMs = REAL_REPLY_MS): void {
  if (request.evidence) return;
  request.evidence = evidence;
  // A timer runs before waiting input is read, and the real reply may be in that.
  setTimeout(() => setImmediate(() => request.blame()), waitMs).unref();
}

/** Works out whose reply a payload was, on a channel that all requests share. When in doubt it blames nobody. */
export class LostReplies {
  readonly #spread = new SpreadReader();
  /** Requests that were given up, and may yet be answered. */
  readonly #owed = new Set<string>();
  /** Replies that name no waiting request, since the last time that none waited. */
  #unpaired: Content[] = [];
  #highestId = 0;
  #usedOtherIds = false;
  #first: { key: string; text: string } | undefined;
  /** The last request before a message that is none, which a careless server answers too. */
  #toldAfter: number | undefined;

  constructor(private readonly waiting: () => Suspect[]) {}

  sent(ids: Set<string>, alone: boolean): void {
    if (alone) this.#unpaired = [];
    if (ids.size === 0) this.#toldAfter = this.#highestId;
    for (const id of ids) {
      if (Number(id) > 0) this.#highestId = Math.max(this.#highestId, Number(id));
      else this.#usedOtherIds = true;
    }
  }

  answered(key: string, text: string): void {
    this.#first ??= { key, text };
    if (Number(key) > (this.#toldAfter ?? Infinity)) this.#toldAfter = undefined;
  }

  gaveUp(ids: Set<string>): void {
    for (const id of ids) if (this.#owed.size < MAX_REMEMBERED) this.#owed.add(id);
  }

  #withId(key: string | undefined): Suspect | undefined {
    return key === undefined ? undefined : this.waiting().find(({ ids }) => ids.has(key));
  }

  /** Takes a payload that holds no message. `carried` is what is wrong with the way it came. */
  unreadable({ text, value }: Content, carried?: Flaw): void {
    const spread = value === undefined && !carried ? this.#spread.read(text) : undefined;
    // JSON that is no message is most often a structured log, which may quote anything.
    const inner = typeof value === 'string' ? value : value === undefined || carried ? text : '';
    for (const { id } of spread ? [spread] : repliesIn(inner)) {
      const waiting = this.waiting();
      const only = id === undefined && waiting.length === 1 && this.#owed.size === 0 && this.#toldAfter === undefined;
      const request = only ? waiting[0] : this.#withId(id);
      const flaw = request && (spread ? CARRIER_FLAWS.spread : (flawOf(text, value) ?? carried));
      if (!request || !flaw) continue;
      // The last piece of a message is no JSON by itself.
      const evidence = { flaw: flaw.code === 'text' ? CARRIER_FLAWS.spread : flaw, text: spread ? '' : text };
      suspect(request, evidence, carried ? PATIENT_MS : REAL_REPLY_MS);
    }
  }

  #isExcused(key: string, { text, value }: Content): boolean {
    if (key === 'null') {
      const empty = Object.keys(asObject(dig(value, 'result'))).length === 0;
      return this.#owed.size > 0 || (empty && this.#toldAfter !== undefined);
    }
    if (this.#owed.delete(key)) return true;
    // A constant id fits one request by chance. Any other id that was used means a second answer to its request.
    if (key === this.#first?.key) return text === this.#first.text;
    return Number(key) > 0 ? Number(key) <= this.#highestId : this.#usedOtherIds;
  }

  /** Takes a response whose id, `key`, no request waits under. */
  unpaired(key: string, response: Content): void {
    const retyped = this.#withId(key.startsWith('"') ? JSON.stringify(tryParse(key.slice(1, -1))) : `"${key}"`);
    if (retyped) return suspect(retyped, wrongId(response, retyped.ids));
    const waiting = this.waiting().filter(({ evidence }) => !evidence);
    if (this.#isExcused(key, response) || waiting.length === 0) return;
    // Which request it answers is known only once there is such a reply for each.
    if (this.#unpaired.push(response) < waiting.length) return;
    const replies = this.#unpaired.splice(0);
    waiting.forEach((request, index) => suspect(request, wrongId(replies[index] ?? response, request.ids), PATIENT_MS));
  }
}
