// What a value looks like, whatever its name.

/** For each letter, those that often follow it in words and identifiers. About half of all pairs are missing. */
const FOLLOWERS = `bcdfgiklmnprstuvwxyz aeijlorsuy acehiklorstuy abdegilorsuy abcdefgilmnopqrstuvwxy aefilortuy
  aeghilnorsu aeiortuy abcdefgklmnoprstvxz aeosu aeins adefilopstuvy abceimopsuy acdefgiklnopstuvy
  abcdfgijklmnoprstuvwxy aehiloprstuy lu acdegiklmnoprstuvy acehiklmnopqstuwy acehilmoprstuwy abcdefgilmnprst aeio
  aehinors aceipt eimnopst aeio`.split(/\s+/);

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** A longer value is judged by its start. */
const JUDGED_CHARS = 256;

/** The share of a text's letters and digits that no one would write after the one before. Words score near 0. */
function oddness(text: string): number {
  let [odd, all, previousEnd, previousLength] = [0, 0, -1, 0];
  for (const { 0: piece, index } of text.slice(0, JUDGED_CHARS).matchAll(PIECE)) {
    if (index === previousEnd && Math.min(piece.length, previousLength) <= 2) odd++;
    const word = piece.toLowerCase();
    for (let at = 1; at < word.length && !isDigit(word.charCodeAt(0)); at++)
      if (word[at] !== word[at - 1] && !FOLLOWERS[word.charCodeAt(at - 1) - 0x61]?.includes(word.charAt(at))) odd++;
    all += piece.length;
    [previousEnd, previousLength] = [index + piece.length, piece.length];
  }
  return all && odd / all;
}

const HASH = /(?<![a-z\d])(?=[a-f]{0,20}\d)[a-f\d]{16}|[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}/i;

/** A hash, a UUID or a long number. */
export const isHash = (value: string): boolean => /^(?:0x)?[a-f\d-]{16,512}$/i.test(value) && /\d/.test(value);

/** Whether a run of letters and digits was not written as words. A short one needs more to show it. */
export const isRandom = (run: string): boolean =>
  run.length >= 8 && oddness(run) >= (run.length >= 32 ? 0.22 : run.length >= 16 ? 0.27 : 0.42);

/** Whether a machine made the value, or a part of it that is too long to guess. */
export function isOpaque(value: string): boolean {
  const start = value.slice(0, JUDGED_CHARS);
  if (start.length < 16) return false;
  return HASH.test(start) || (start.match(/[A-Za-z\d]{16,}/g) ?? []).some(isRandom) || oddness(start) >= 0.4;
}

/** Opaque in the way of a key, where hashes and most ids have letters of one case. */
export const isKeyLike = (value: string): boolean =>
  value.length >= 24 && /[a-z]/.test(value) && /[A-Z]/.test(value) && !isHash(value) && isOpaque(value);

/** More than words and small numbers, as a password is that a person made up. */
export const isCrafted = (value: string): boolean =>
  value.length >= 5 &&
  !/\s/.test(value) &&
  /[A-Za-z\d]/.test(value) &&
  (/[A-Za-z]{3}\d|\d[A-Za-z]{3}|\d{4}|[!#$%&*+=?@^~"\\]/.test(value) || isRandom(value));

/** A code in capitals, such as `ETH-USD` or `PROJ-777`. */
export const isLabel = (value: string): boolean => /^[A-Z\d]{1,8}(?:[-/_:][A-Z\d]{1,8}){0,2}$/.test(value);

export const isPath = (value: string): boolean =>
  /^(?:(?:~|\.\.?|[A-Za-z]:)[/\\]|\\\\\w|\/(?:[a-z.][a-z\d_.-]{0,19}|[A-Z][a-z]{2,14})(?:\/|$))[^+=]*$/.test(value) ||
  /^[\w./-]{1,200}\.(?:json|ya?ml|toml|pem|key|crt|p12|txt|env|[cm]?[jt]sx?|py|md|html)$/.test(value);

/** A URL, a path, a version, a time, an account's address or the scope of an AWS signature. The secrets inside a URL are found by themselves. */
export const isReference = (value: string): boolean =>
  /^(?:[a-z][\w+.-]{1,30}:\/\/|(?:urn|arn|npm|workspace|file):|#\/|[\^~>=v]{0,2}\d+\.(?:\d+\.)?[\dx*]+(?:$|[\s+-])|\d{4}-\d\d-\d\d(?:$|[T ])|0x[a-f\d]{40}$)|\/aws4_request$/i.test(
    value,
  ) || isPath(value);

/** Says what belongs here or what is allowed here, in a way that nobody would choose for a password. */
export const isInstruction = (value: string): boolean =>
  /^(?:|true|false|null|none|undefined|[*•]+|\$\{[^{}]*\}+|[a-z_]+(?::[^|]+)?(?:\|[a-z_]+(?::[^|]+)?)+)$/i.test(
    value,
  ) ||
  (/(?:^|[<[{_ -])your[_ -]|[_ -]here[>\]}]?$|placeholder|redacted/i.test(value) && !isOpaque(value));

const STAND_IN_WORDS = `my your the an? some new old top super very user client api access refresh auth bearer basic private
  db secrets? pass(?:words?|wd|phrase)? pwd? tokens? keys? jwt cookie credentials? value example sample dummy foo bar baz abc
  xyz str(?:ing)? text number object boolean required optional hidden include omit same origin insert replace with goes here`;
const STAND_IN = new RegExp(`^[^a-z\\d]{0,9}(?:(?:${STAND_IN_WORDS.split(/\s+/).join('|')})[^a-z\\d]{0,3}){0,8}$`, 'i');

const TEMPLATE =
  /^(?:<.*>|\[.*\]|\{.*\}|%\(?\w*\)?[%s]?|\$[A-Za-z_]+|\$\(.*|[A-Z]+(?:_[A-Z]+)+)$|\$\{|\{\{|\.\.\.|…|\*\*\*|xxx|XXX/s;

/** Stands where a secret would, as in documentation or a template. */
export const isTemplate = (value: string): boolean =>
  isInstruction(value) ||
  /EXAMPLE|^YOUR[A-Z]+$|([Xx*•0])\1{7}/.test(value) ||
  (TEMPLATE.test(value) && !isOpaque(value));

/** The same, or words such as `my-secret` that mostly stand for one. */
export const isPlaceholder = (value: string): boolean => isTemplate(value) || STAND_IN.test(value);

const USUAL_PASSWORD =
  /^(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|oracle|rabbitmq|elastic|keycloak|grafana|airflow|minioadmin|docker|ubuntu|admin(?:istrator)?|localhost|changeme|default|testing|develop(?:ment)?|unused|ollama|anything|\d+)$/i;

/** A word that someone chose for a password, where the usual ones are also the names of products and accounts. */
export const isChosenWord = (value: string): boolean =>
  value.length >= 6 && !USUAL_PASSWORD.test(value) && !isPlaceholder(value);

/** Whether a value is distinctive enough to mask wherever it turns up. `1`, `true` and `postgres` are not. */
export const isDistinctive = (value: string): boolean =>
  value.length >= 6 &&
  (!/^(?:[A-Za-z][a-z]{1,13}|[A-Z]{1,14}|\d{1,7})$/.test(value) || isRandom(value)) &&
  !isInstruction(value);
