// Secrets that give themselves away by their shape or their place, wherever they stand.
import { fromBase64 } from './encodings';
import { foundAt, type Found, type Source } from './found';
import { isCrafted, isDistinctive, isOpaque, isPlaceholder } from './values';

// Every count has an upper bound, since V8 runs out of stack on an open one over megabytes.

const PREFIXES =
  String.raw`[sr]k_(?:live|test|prod)_ whsec_ sk[-_] gh[pousr]_ github_pat_ gl(?:pat|dt|rt|ptt|cbt|oas|soat|agent)-
  npm_ pypi-Ag rubygems_ hf_ gsk_ xai- pplx- r\d_ tvly- pcsk_ lsv\d_ xox[abeprs][-.] xapp- AIza GOCSPX- ya\d\d\. A[KS]IA(?=[A-Z\d]{16}\b)
  SG\. xkeysib- shp(?:at|ca|pa|ss)_ sq\d(?:atp|csp)- do[opr]_v\d_ dapi(?=[a-f\d]{32}) dp\.(?:pt|st)\. hv[sb]\. lin_api_ ntn_
  secret_(?=[A-Za-z\d]{43}) figd_ ATATT sbp_ sb_secret_ pscale_(?:tkn|oauth|pw)_ PMAK- pul- glsa_ glc_ sntry[su]_ dckr_pat_
  HRKU- fo\d_ ops_eyJ AGE-SECRET-KEY-\d`
    .split(/\s+/)
    .join('|');

const WEBHOOK_HOSTS = String.raw`hooks\.(?:slack|zapier)\.com|discord(?:app)?\.com/api/webhooks|[\w-]{1,63}\.webhook\.office\.com`;

/** Matches a word of every text in which `shapesIn` finds anything, apart from a login between colons or before an `@`. */
export const SHAPE_CLUE = new RegExp(
  String.raw`(?<![A-Za-z\d])(?:${PREFIXES})|eyJ|[Bb]earer|Basic|hook|PRIVATE|curl|[Aa]uth[=(]|^.auth $|(?:^|[\s"'])-p`,
);

const PREFIXED = new RegExp(
  String.raw`(?<![A-Za-z\d])(?<![a-z]-(?=sk))(?:${PREFIXES})((?:[\w+=-]|[./](?=[\w-]{9})){8,2000})`,
  'g',
);
const JWT =
  /(?<![A-Za-z\d])eyJ[\w-]{8,8000}(?:\.eyJ[\w-]{2,16000}\.[\w-]{4,8000}|(?:\.[\w-]{0,16000}){3}\.[\w-]{8,200})/g;
const WEBHOOK = new RegExp(String.raw`https://(?:${WEBHOOK_HOSTS})/[\w/@.-]{20,500}`, 'g');
const SCHEME = /\b(Bearer|bearer|Basic) {1,4}([\w.~+/-]{6,16000}={0,2})/g;

export const KEY_BEGINS = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
/** A key may be cut short, and its lines may have been numbered or marked, as in a diff. */
const PRIVATE_KEY = new RegExp(
  String.raw`${KEY_BEGINS.source}(?:(?:(?!-----(?:BEGIN|END) )[^]){16,16000}-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----|(?:(?:[\s+-]|\\[nr]){1,20}[A-Za-z\d+/=]{16,8000}){1,300})`,
  'g',
);

/** A password may hold `/` or `@` unescaped, but a port with a path after it is none. */
const URL_PASSWORD =
  /(?<=:\/\/)([^\s/?#:@"'<>\\[]{0,200}):(?!\d{1,5}[/?#,])((?:(?!:\/\/)[^\s"'<>\\`]){1,1000}?)@(?=[\w.[\]:,\ufdd0\ufdd1${}-]{1,300}(?:[^\w.[\]:,\ufdd0\ufdd1${}@!*^%+=~-]|$))/g;
const URL_USER = /(?<=https?:\/\/)[^\s/?#:@"'<>\\]{1,1000}(?=@)/gi;
/** Go's MySQL driver, and Oracle's. */
const DSN_PASSWORD =
  /(?<=(?<![\w.-])[\w.-]{1,64}:)(?!\/\/)[^\s"'@\\]{1,1000}(?=@(?:tcp|unix)\()|(?<=:thin:\w{1,64}\/)[^\s"'@]{1,200}(?=@)/g;
/** The options of curl, sshpass, `docker login` and MySQL's programs, a login in Python, and a line of `.pgpass`. */
const LOGINS: [clue: string, password: RegExp][] = [
  ['curl', /(?<=\bcurl\b.{0,500} (?:-u|--user)[ =]["']?[^\s:"']{1,200}:)[^\s"']{1,500}/g],
  ['curl', /(?<=\bcurl\b.{0,500} (?:-b|--cookie) ["']?[\w.-]{1,100}=)[^\s"';]{8,4000}/g],
  [' -p ', /(?<=\b(?:sshpass|login\b.{0,200}) -p ["']?)[^\s"']{1,500}/g],
  [
    '-p',
    /(?<=(?:^|[\s"'])-p)(?=[^\s"']{0,99}[A-Z])(?=[^\s"']{0,99}[a-z])(?![A-Z]?[a-z]{2,99}(?:[A-Z][a-z]{2,99}){0,9}(?:[\s"'=]|$))[\w!#%&*+?@^~-]{8,100}(?=[\s"']|$)/g,
  ],
  ['uth', /(?<=[Aa]uth ?=? ?\(["'][^"'\n]{1,200}["'], ?["'])[^"'\n]{1,500}(?=["']\))/g],
  [
    ':',
    /(?<=^(?![\da-f:]{1,99}$)[\w.*-]{1,200}:(?:\d{4,5}|\*):(?!\d{1,9}:)[\w*-]{1,64}:[\w.*@-]{1,64}:)[^\s:]{4,500}$/gm,
  ],
];

/** The password behind `Basic` is also echoed by itself. Some services take a key as the user, and no password. */
export function basicLogin(start: number, encoded: string): Found[] {
  const [, user, password] = /^([ -9;-~]*):([^\0-\x1f]*)$/.exec(fromBase64(encoded) ?? '') ?? [];
  if (user === undefined) return [];
  const secret = isOpaque(user) && !isOpaque(password ?? '') ? [user, password] : [password];
  return secret.flatMap((value) => (value ? foundAt(start, 'password', value, { end: start + encoded.length }) : []));
}

function* tokensIn(text: string): Generator<Found> {
  for (const { 0: token, 1: rest = '', index } of text.matchAll(PREFIXED)) {
    const unmistakable = /^[sr]k_(?:live|test)_|^xox.-|^gh._\w{16}|^A[KS]IA/.test(token) && /\d/.test(rest);
    if ((unmistakable || isOpaque(rest)) && !isPlaceholder(rest)) yield foundAt(index, 'token', token);
  }
  for (const { 0: token, index } of text.matchAll(JWT)) yield foundAt(index, 'jwt', token);
  for (const { 0: url, index } of text.matchAll(WEBHOOK))
    if (/\d/.test(url) && !isPlaceholder(url)) yield foundAt(index, 'webhook', url);
  for (const { 0: key, index } of text.matchAll(PRIVATE_KEY))
    if ((key.match(/[A-Za-z\d+/]{16,256}/g) ?? []).some(isOpaque)) yield foundAt(index, 'private-key', key);
}

function* schemesIn(text: string): Generator<Found> {
  for (const { 0: whole, 1: scheme, 2: written = '', index } of text.matchAll(SCHEME)) {
    const start = index + whole.length - written.length;
    const token = written.replace(/(?<!\.)\.$/, '');
    const login = scheme === 'Basic' ? basicLogin(start, token) : undefined;
    const credible = login
      ? login.some(({ value }) => !isPlaceholder(value))
      : !isPlaceholder(token) &&
        (isOpaque(token) || (isCrafted(token.replace(/=+$/, '')) && !/^(?:rfc|oauth)/i.test(token)));
    if (credible) yield* [foundAt(start, 'token', token), ...(login ?? [])];
  }
}

function* loginsIn(text: string, source: Source): Generator<Found> {
  const expected = source === 'auth' || source === 'setting';
  const counts = (value: string) => expected || (value.length > 3 && !isPlaceholder(value));
  const password = (start: number, value: string) =>
    counts(value) ? [foundAt(start, 'password', value, { local: source === 'received' && !isDistinctive(value) })] : [];
  for (const [clue, login] of LOGINS)
    if (text.includes(clue)) for (const { 0: value, index } of text.matchAll(login)) yield* password(index, value);
  if (!text.includes('@')) return;
  for (const { 1: user = '', 2: value = '', index } of text.matchAll(URL_PASSWORD))
    yield* password(index + user.length + 1, value);
  // In http and https, a user alone is how a token is given.
  for (const { 0: user, index } of text.matchAll(URL_USER))
    if (expected || isOpaque(user)) yield foundAt(index, 'user', user);
  if (/@(?:tcp|unix)\(|:thin:/.test(text))
    for (const { 0: value, index } of text.matchAll(DSN_PASSWORD)) yield* password(index, value);
}

export const shapesIn = (text: string, source: Source): Found[] => [
  ...tokensIn(text),
  ...schemesIn(text),
  ...loginsIn(text, source),
];
