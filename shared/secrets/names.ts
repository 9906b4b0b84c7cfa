const SECRET_WORDS =
  /^(?:secrets?|password|passwd|passphrase|credentials?|creds|apikey|authorization|cookies?|jwt|bearer|assertion)$/;
const KEY_QUALIFIERS =
  /^(?:api|access|private|secret|signing|license|licence|encryption|auth|master|subscription|service|app)$/;
/** Tokens that mark a position rather than grant access. */
const TOKEN_QUALIFIERS =
  /^(?:progress|page|next|prev|previous|continuation|cursor|pagination|sync|resume|resumption|max)$/;
/** A name that ends so describes a secret, and does not hold one. */
const DESCRIPTIVE_ENDINGS =
  /^(?:file|path|dir|name|id|url|uri|length|limit|count|type|ref|enabled|required|at|in|mode|policy|hint|methods?|supported|endpoint|servers?)$/;

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g) ?? [];

/** Every message that is sent repeats the same few names. */
const judged = new Map<string, boolean>();
const MAX_JUDGED = 1000;
const MAX_JUDGED_CHARS = 100;

/** For the member of a message, where `key` or `pass` alone is ordinary data. */
export function isSecretMember(name: string): boolean {
  const known = judged.get(name);
  if (known !== undefined) return known;
  if (judged.size >= MAX_JUDGED) judged.clear();
  const secret = looksSecret(name);
  // A copy, because a slice of a payload would keep all of the payload in memory.
  if (name.length <= MAX_JUDGED_CHARS) judged.set(structuredClone(name), secret);
  return secret;
}

function looksSecret(name: string): boolean {
  const words = wordsOf(name);
  const last = words.at(-1) ?? '';
  const previous = words.at(-2) ?? '';
  if (DESCRIPTIVE_ENDINGS.test(last)) return false;
  if (/(?:password|passwd|secret|apikey|(?:access|auth|api)token)$/.test(last)) return true;
  if (last === 'token') return !TOKEN_QUALIFIERS.test(previous);
  return (last === 'key' && KEY_QUALIFIERS.test(previous)) || words.some((word) => SECRET_WORDS.test(word));
}

/** For an environment variable, header, command option or URL parameter. */
export function isSecretName(name: string): boolean {
  if (isSecretMember(name)) return true;
  const words = wordsOf(name);
  const last = words.at(-1) ?? '';
  if (DESCRIPTIVE_ENDINGS.test(last)) return false;
  if (last === 'pwd' || last === 'sk') return words.length > 1 && words[0] !== 'old';
  if (/^(?:pass|pat|auth|dsn|dpop|sig|signature)$/.test(last)) return true;
  if (last === 'key') return !/^(?:idempotency|public|socket|sort|cache|partition)$/.test(words.at(-2) ?? '');
  return words.some((_word, index) => isSecretMember(words.slice(0, index + 1).join('_')));
}

/** Whoever has a webhook's URL can post to it. */
export const isWebhook = (name: string, value: string): boolean =>
  /web_?hook/i.test(name) && /^https?:\/\/[^/]+\/./i.test(value);

/** Whether a value is distinctive enough to mask wherever it turns up. `1`, `true` and `postgres` are not. */
export const isDistinctive = (value: string): boolean =>
  value.length >= 6 && !/^(?:[A-Za-z][a-z]{1,13}|[A-Z]{1,14}|\d{1,7})$/.test(value);
