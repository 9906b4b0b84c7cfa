import type { AskedSecret } from '#shared/api/replay';
import { answerOf, isQuestion } from '#shared/fixtures/answer';
import { valuesAtMasks } from '#shared/fixtures/compare';
import type { Exchange, Fixture } from '#shared/fixtures/fixture';
import { splitMasks, wholeMask } from '#shared/fixtures/masked';
import { itemsAt, textAt } from '#shared/json/spans';
import { NestingError } from '#shared/json/tree';
import { tryParse } from '#shared/json/value';
import {
  escapeJson,
  fillNumbers,
  hasMask,
  maskName,
  maskNamesIn,
  maskOf,
  replaceMasks,
  variableFor,
} from '#shared/secrets/masks';
import { settingsOf, type Target } from '#shared/servers/config';
import { encodeHeaderValue } from '#shared/wire/mcp-headers';
import { messagesIn } from '#shared/wire/message';
import { fillMasks, Vault } from '../../recording/masking/vault';
import { contentOf, type RecordData } from '../../recording/records';
import { ShortSecrets } from './short-secrets';

export interface SecretSources {
  /** The target's stored secrets. */
  own: Record<string, string>;
  /** Names under which the vault has only what a person typed, perhaps wrongly. */
  typedBefore: ReadonlySet<string>;
}

/** Marks the fixture's own masks while the session's vault adds others. */
const OWN = 'fixture.';

const isToolError = (message: string): boolean => textAt(message, 'result', 'isError') === 'true';

/** By name, the exchange in which each mask first stands, and the first that sends it. */
function survey(exchanges: Exchange[]): Map<string, { heardIn?: number; sentIn?: number }> {
  const uses = new Map<string, { heardIn?: number; sentIn?: number }>();
  for (const [index, { request, during, response }] of exchanges.entries()) {
    const messages = [{ from: 'client', ...request }, ...during, { from: 'server', ...response }];
    for (const { from, body = '' } of messages) {
      for (const name of maskNamesIn(body)) {
        const use = uses.get(name) ?? (from === 'server' ? { heardIn: index } : {});
        if (from === 'client') use.sentIn ??= index;
        uses.set(name, use);
      }
    }
  }
  return uses;
}

/**
 * The values behind a fixture's masks. One that the server issues comes from the live server. Any other comes from an
 * environment variable, the target's own secret of that name, or the person.
 */
export class FixtureSecrets {
  /** Those that a request needs, and that only the person can give. */
  readonly lacking: AskedSecret[] = [];
  readonly #values = new Map<string, string>();
  /** By mask, how the server wrote a value, since encoders disagree on what they escape. */
  readonly #spellings = new Map<string, string>();
  /** By name, the exchange that issues a token which no live answer has brought yet. */
  readonly #awaited = new Map<string, number>();
  /** The session's vault may know a value by another name, and the fixture must keep its own. */
  readonly #named = new Vault();
  readonly short = new ShortSecrets();
  /** The recorded messages of the server that live ones are being paired with. */
  #expected: { responseTo(live: string): string | undefined; byMethod: Map<string | undefined, string[]> } | undefined;

  constructor(
    { exchanges }: Fixture,
    target: Target,
    private readonly vault: Vault,
    { own, typedBefore }: SecretSources,
  ) {
    const settings = new Map(settingsOf(target).map(({ name, value }) => [maskName(name), value]));
    const targetsOwn = (name: string) => {
      if (Object.hasOwn(own, name)) return own[name];
      try {
        return typedBefore.has(name) ? settings.get(name) : vault.fill(maskOf(name));
      } catch {
        // A setting that was a secret to the release which wrote the fixture may be a plain one now.
        return settings.get(name);
      }
    };
    for (const [name, { heardIn, sentIn }] of survey(exchanges)) {
      // What the vault has under the name of a server's token is from an earlier run.
      const fromServer = heardIn !== undefined && !settings.has(name);
      const value = (process.env[variableFor(name)] || undefined) ?? (fromServer ? undefined : targetsOwn(name));
      if (value !== undefined) this.supply(name, value);
      if (sentIn === undefined) continue;
      if (fromServer) this.#awaited.set(name, heardIn);
      else if (value === undefined) this.lacking.push({ name, index: sentIn });
    }
  }

  supply(name: string, value: string): void {
    this.#values.set(name, value);
    if (hasMask(value)) return;
    this.vault.keep(name, value);
    this.#named.keep(name, value);
    if (this.vault.mask(value) === value) this.short.add(name, value);
  }

  /** Says which exchange the server's next messages belong to. `recordedIds` gives a request's id in it by the live one. */
  expect(exchange: Exchange | undefined, recordedIds?: ReadonlyMap<string, string>): void {
    this.#expected = undefined;
    if (!exchange || this.#awaited.size === 0) return;
    const byMethod = new Map<string | undefined, string[]>();
    for (const { from, body } of exchange.during.toReversed()) {
      if (from !== 'server') continue;
      const method = textAt(body, 'method');
      const bodies = byMethod.get(method) ?? [];
      byMethod.set(method, bodies);
      bodies.push(body);
    }
    const { body } = exchange.response ?? {};
    const responseTo = (live: string) => {
      const id = recordedIds?.get(textAt(live, 'id') ?? '');
      return body?.startsWith('[') ? itemsAt(body).find((item) => textAt(item, 'id') === id) : body;
    };
    this.#expected = { responseTo, byMethod };
  }

  /** A message is recorded before anything else reads it, so only here can a token be known in time to mask its own row. */
  readonly intercept = (data: RecordData): RecordData => {
    if (!('form' in data)) return data;
    if (data.direction === 'in' && data.type !== 'stderr' && data.type !== 'head' && !data.purpose) {
      const { text, value } = contentOf(data);
      if (messagesIn(value).length > 0)
        for (const one of Array.isArray(value) ? itemsAt(text) : [text]) this.#hear(one);
    }
    const isJson = data.value !== undefined;
    const text = isJson ? this.short.maskJson(data.text) : this.short.mask(data.text);
    // What was parsed from the true text goes with it.
    if (text === data.text) return data;
    return { ...data, text, head: undefined, sse: undefined, value: isJson ? tryParse(text) : undefined };
  };

  /** Takes the tokens out of a live message as it arrives. */
  #hear(message: string): void {
    if (!this.#expected) return;
    const method = textAt(message, 'method');
    const recorded =
      method === undefined ? this.#expected.responseTo(message) : this.#expected.byMethod.get(method)?.pop();
    try {
      // Notifications come in no fixed order, so an answer has the last word.
      if (recorded) this.#take(recorded, message, method === undefined || isQuestion(message));
    } catch (error) {
      // The message must still be recorded, and the comparison will say what is wrong with it.
      if (!(error instanceof NestingError)) throw error;
    }
  }

  /** The same for a whole answer, which puts the responses to a batch in order. */
  learn(recorded: Exchange, live: Exchange): void {
    if (this.#awaited.size > 0) this.#take(answerOf(recorded, false), answerOf(live, false), true);
  }

  #take(recorded: string, live: string, final: boolean): void {
    // The text of a failure is no token, even where all of the recorded text was one.
    if (!maskNamesIn(recorded).some((name) => this.#awaited.has(name)) || (isToolError(live) && !isToolError(recorded)))
      return;
    for (const { name, encoding, written, value } of valuesAtMasks(recorded, live)) {
      if (!this.#awaited.has(name)) continue;
      this.supply(name, value);
      if (!final) continue;
      this.#awaited.delete(name);
      if (encoding === 'url') this.#spellings.set(maskOf(name, encoding), written);
    }
  }

  /** Why `json` cannot be sent, if it needs a token that the server has not issued. */
  obstacleTo(json: string): string | undefined {
    if (this.#awaited.size === 0) return undefined;
    const name = maskNamesIn(json).find((needed) => !this.#values.has(needed));
    const source = this.#awaited.get(name ?? '');
    return name === undefined || source === undefined
      ? undefined
      : `It needs ${maskOf(name)}, which the server issued in exchange ${source + 1}. This time the server gave no value at that place.`;
  }

  #fill(text: string, escape: (value: string) => string): string {
    return replaceMasks(text, (name, encoding) => {
      const mask = maskOf(name, encoding);
      const value = this.#values.get(name);
      // A mock issues the mask itself, and knows it again.
      if (value === undefined || wholeMask(value)?.name === name) return mask;
      return escape(this.#spellings.get(mask) ?? fillMasks(mask, () => value));
    });
  }

  /** Fills in the masks that are known. */
  fill(json: string): string {
    if (!hasMask(json)) return json;
    const withNumbers = fillNumbers(json, (name) => this.#values.get(name));
    return this.#fill(withNumbers, escapeJson);
  }

  /** The same for a header that mirrors part of a request. */
  fillHeader(value: string): string {
    if (!hasMask(value)) return value;
    const filled = this.#fill(value, String);
    const isEncoded = splitMasks(value).masks.some(({ encoding }) => encoding === 'base64');
    return isEncoded || hasMask(filled) ? filled : encodeHeaderValue(filled);
  }

  /** Masks all that is known to be secret: the fixture's values by their names, and no other value by one of those. */
  mask(json: string): string {
    const own = replaceMasks(this.short.maskJson(this.#named.masked(json, { isJson: true })), (name, encoding) =>
      maskOf(OWN + name, encoding),
    );
    return replaceMasks(this.vault.maskJson(own), (name, encoding) => {
      if (name.startsWith(OWN)) return maskOf(name.slice(OWN.length), encoding);
      return maskOf(this.#values.has(name) ? `other-${name}` : name, encoding);
    });
  }
}
