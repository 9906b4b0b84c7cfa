/**
 * How strongly a name suggests that its value is a secret, from most to least:
 * - `credential` is used for nothing else, as `password` is;
 * - `secret` may also hold the name or the path of one;
 * - `token` and `key` are as often ordinary data;
 * - `link` grants access only as a parameter of a URL;
 * - `mention` has such a word, but ends in another.
 */
export type NameKind = 'credential' | 'secret' | 'token' | 'key' | 'link' | 'mention';

/** The source of an expression, to be used without case, that every name of any kind matches. */
export const NAME_CLUE = String.raw`pass(?:w|phr|code|(?![a-z]))|secret|(?<!progress)token|key|cred(?:s|ent)|auth(?!or(?!i[sz]a))|cookie|jwt|bearer|assertion|sess(?:ion|id)|signature|verifier|pwd|(?<![a-z])(?:pw|pat|sk|sid|sig|dsn|dpop)(?![a-z])|[?&]code(?==)`;

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().replace(/\s+/g, '|')})$`);

const CREDENTIAL =
  /(?:password|passwd|passphrase|passcode|apikey|clientsecret|(?:require|master|store|key|root|admin|user|db)pass|(?:access|refresh|auth|api)token)$/;
const SECRET = /secret$|^(?:credential|cred|authori[sz]ation|cookie|jwt|bearer|pwd|(?:secret|access|private)key)$/;
const TOKEN = oneOf('auth assertion pat dsn dpop sk pw pass');
const LINK = oneOf('sig signature session sid (?:php)?sessid');

const CREDENTIAL_TOKENS = oneOf('access refresh id auth oauth api bearer bot private secret security admin');
const SECRET_KEYS = oneOf(`access private secret signing license licence encryption auth master subscription service
  app account shared role consumer admin`);
/** These mark a position, a currency or a piece of text. */
const PLAIN_TOKENS = oneOf(`progress page next prev previous continuation continue cursor pagination paging sync resume
  resumption delta start end after before skip since scroll change idempotency request cancellation max min total input
  output prompt completion from to base quote sell buy stop eos bos pad mask special design`);
const PLAIN_KEYS = oneOf(`public pub publishable idempotency socket websocket sort cache partition primary foreign
  project issue space board file object item row group routing host hot short shortcut translation evaluated start`);
const PLAIN_PASSES = oneOf('first second last one single multi render by must should all');

/** A name that ends so describes a secret, and does not hold one. */
const DESCRIPTIVE =
  oneOf(`file path dir folder name id url uri arn length size limit count type kind ref enabled required at
  in out mode policy hint method supported endpoint server version region domain store provider ttl expiry timeout
  prefix format algorithm alg hash sha digest fingerprint address symbol label description message error scope`);
/** A name that ends so means what its earlier words mean. */
const NEUTRAL = oneOf(`value string str raw plain new old current confirm confirmation again repeat prod production dev
  staging test live textbox input field box`);

const wordsOf = (name: string): string[] =>
  (
    name
      .replace('DPoP', 'Dpop')
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .match(/[a-z]+/gi) ?? []
  ).map((word) => word.toLowerCase().replace(/(?<!s)s$/, ''));

function kindOfEnding(last: string, previous: string): NameKind | undefined {
  if (CREDENTIAL.test(last) || (last === 'key' && previous === 'api')) return 'credential';
  if (last === 'secret' && previous === 'client') return 'credential';
  if (last === 'pass' && PLAIN_PASSES.test(previous)) return undefined;
  if (/^(?:pwd?|pass)$/.test(last) && previous && previous !== 'old') return 'credential';
  if (last === 'verifier') return previous === 'code' ? 'credential' : undefined;
  if (last === 'token') {
    if (CREDENTIAL_TOKENS.test(previous)) return 'credential';
    return PLAIN_TOKENS.test(previous) ? undefined : 'token';
  }
  if (last === 'key') return SECRET_KEYS.test(previous) ? 'secret' : PLAIN_KEYS.test(previous) ? undefined : 'key';
  if (SECRET.test(last)) return 'secret';
  if (TOKEN.test(last)) return 'token';
  return LINK.test(last) ? 'link' : undefined;
}

function judge(name: string): NameKind | undefined {
  if (name === 'code') return 'link';
  const words = wordsOf(name);
  while (words.length > 1 && NEUTRAL.test(words.at(-1) ?? '')) words.pop();
  if (DESCRIPTIVE.test(words.at(-1) ?? '')) return undefined;
  const kinds = words.map((word, index) => kindOfEnding(word, words[index - 1] ?? ''));
  const kind = kinds.pop();
  // In capitals it is a variable, where a key is more often an issuer's than a map's.
  if (kind) return kind === 'key' && /^[A-Z\d]+_[A-Z\d_]+$/.test(name) ? 'token' : kind;
  return kinds.some((earlier) => earlier && earlier !== 'link') ? 'mention' : undefined;
}

/** Traffic repeats the same few names. */
const judged = new Map<string, NameKind | undefined>();
const MAX_JUDGED = 5000;
const MAX_NAME = 100;

export function kindOfName(name: string): NameKind | undefined {
  if (name.length > MAX_NAME) return undefined;
  const known = judged.get(name);
  if (known || judged.has(name)) return known;
  if (judged.size >= MAX_JUDGED) judged.clear();
  const kind = judge(name);
  judged.set(detached(name), kind);
  return kind;
}

/** A copy, because a slice of a payload would keep all of the payload in memory. */
export const detached = (text: string): string => ` ${text}`.slice(1);

/** For a variable whose value is not known yet. */
export const isSecretName = (name: string): boolean =>
  name !== 'PWD' && ['credential', 'secret', 'token', 'key'].includes(kindOfName(name) ?? '');

/** Whether a value under this name identifies something, rather than grants access to it. */
export const namesIdentifier = (name: string): boolean =>
  /^(?:id|uuid|guid|sha|hash|digest|checksum|commit|rev|revision|ref|version|tag|etag|tenant|subscription|project|cursor|integrity)$/.test(
    wordsOf(name).at(-1) ?? '',
  ) && !/sess/i.test(name);

/** Whoever has a webhook's URL can post to it. */
export const isWebhook = (name: string, value: string): boolean =>
  /web_?hook/i.test(name) && /^https?:\/\/[^/]+\/./i.test(value);
