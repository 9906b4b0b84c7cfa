// Secrets whose name and value both suggest it, in JSON and in any text that pairs the two.
import { foundAt, type Found, type Source } from './found';
import { kindOfName, NAME_CLUE, type NameKind } from './names';
import { basicLogin } from './shapes';
import {
  isCrafted,
  isDistinctive,
  isInstruction,
  isKeyLike,
  isLabel,
  isOpaque,
  isPlaceholder,
  isRandom,
  isReference,
  isTemplate,
} from './values';

/**
 * How a value is tied to its name, which says how likely it is to be data rather than code or prose:
 * - `member`: of a message's own JSON, or a whole variable, header or option;
 * - `assigned`: a line of an env file, or part of a connection string;
 * - `query`: a parameter of a URL or a form;
 * - `quoted`: a string in JSON inside a text, or in source code;
 * - `bare`: unquoted, as in YAML, a log or source code;
 * - `near`: merely next to it, as in a table or a sentence.
 */
export type Tie = 'member' | 'assigned' | 'query' | 'quoted' | 'bare' | 'near';
type UnquotedTie = Exclude<Tie, 'member' | 'quoted'>;

type Secrecy = 'secret' | 'doubtful' | undefined;

const MAX_VALUE = 16_000;

/** An expression, a type or a variable. */
const isCode = (value: string): boolean =>
  /[([{]|&&|\|\||=>|\?[.?]|^[-!+*&|=/<>:?.#@$]|^[A-Za-z_$][\w$]*(?:\.|->|::)[A-Za-z_$#]|^[A-Za-z_$][A-Za-z_$]*[!?]?$/.test(
    value,
  );
/** Where an env file would have the value itself, a script looks it up. */
const LOOKUP = /^[a-z_.]{3,60}[([]|^(?:os|process|env|settings|config|self)\.[\w.]+$/;
/** What follows "password" in a sentence about one. */
const TECHNICAL = /^(?:sha|md|base|utf|pbkdf|argon|oauth|rfc|pkcs|aes|hs|rs|es|x|v)-?\d+[a-z]{0,2}$/i;

/** Where credentials are expected, the name suffices unless the value is evidently something else. */
function whereExpected(kind: NameKind, value: string, tie: Tie, source: Source): Secrecy {
  if (kind === 'credential') return /^(?:true|false)$/i.test(value) ? undefined : 'secret';
  if (isReference(value) || /^(?:true|false|none|on|off|yes|no)$/i.test(value)) return undefined;
  if (kind === 'secret') return 'secret';
  if (isOpaque(value)) return kind === 'mention' && source === 'auth' ? undefined : 'secret';
  if (isLabel(value)) return undefined;
  if (kind === 'mention') return source === 'setting' && isCrafted(value) ? 'secret' : undefined;
  const isVague = kind === 'link' ? tie !== 'query' : kind === 'key' && tie === 'quoted';
  return !isVague || isCrafted(value) ? 'secret' : undefined;
}

function underStrongName(kind: NameKind, value: string, tie: Tie, typed: boolean): Secrecy {
  // The name of a class or of a header.
  if (kind === 'secret' && !typed && /^(?:[A-Z][a-z]{2,}|[A-Z]+-)(?:-?[A-Z][a-z]{2,})+$/.test(value)) return 'doubtful';
  if (/\s/.test(value))
    return typed || (tie === 'assigned' && kind === 'credential')
      ? 'secret'
      : tie === 'member' && value.length < 80
        ? 'doubtful'
        : undefined;
  if (isOpaque(value) || (isCrafted(value) && tie !== 'near') || tie === 'assigned' || tie === 'query') return 'secret';
  if (tie === 'near')
    return (isCrafted(value) && /\d/.test(value) && !TECHNICAL.test(value)) || isRandom(value) ? 'secret' : undefined;
  if (/^\w+(?:\.[A-Za-z_]\w*)+$/.test(value) || value.length < 4) return undefined;
  const suggestive = typed || /\d/.test(value) || (kind === 'credential' && tie !== 'bare' && /[-_]/.test(value));
  return suggestive && isDistinctive(value) ? 'secret' : 'doubtful';
}

function underWeakName(kind: NameKind, value: string, tie: Tie, sent: boolean): Secrecy {
  if (/\s/.test(value) || isLabel(value)) return undefined;
  if (isOpaque(value)) {
    if (kind === 'token' || (tie === 'query' && kind !== 'mention')) return 'secret';
    return kind !== 'link' && tie !== 'near' && isKeyLike(value) ? 'secret' : 'doubtful';
  }
  if (kind !== 'token' || tie === 'near') return undefined;
  const boasts = /secret|token/i.test(value) && isDistinctive(value);
  if (!isCrafted(value) && !(boasts && (sent || tie === 'assigned'))) return undefined;
  return tie === 'assigned' || (sent && (value.length >= 12 || boasts || tie === 'query')) ? 'secret' : 'doubtful';
}

function judge(kind: NameKind, value: string, tie: Tie, source: Source): Secrecy {
  if (value === '' || value.length > MAX_VALUE) return undefined;
  const code =
    (tie === 'bare' || tie === 'near') &&
    isCode(value) &&
    !isKeyLike(value.replace(/[^\w+/-].*/s, '')) &&
    !(/^[a-z]{12,}$/i.test(value) && isRandom(value));
  if (code || (source === 'received' && LOOKUP.test(value))) return undefined;
  if ((source === 'auth' || source === 'setting') && tie !== 'near') return whereExpected(kind, value, tie, source);
  const typed = source === 'sent' && tie === 'member';
  if (typed && kind === 'credential') return isInstruction(value) ? undefined : 'secret';
  if (isReference(value) || (typed ? isInstruction(value) : isTemplate(value))) return undefined;
  if (!typed && isPlaceholder(value)) return tie === 'assigned' && kind === 'credential' ? 'doubtful' : undefined;
  if (kind === 'credential' || kind === 'secret') return underStrongName(kind, value, tie, typed);
  return underWeakName(kind, value, tie, typed || (source === 'sent' && tie === 'query'));
}

/** The names of cookies and their attributes stay readable. A cookie that holds a plain setting is not looked for elsewhere. */
function cookiesIn(header: string, start: number, firstOnly: boolean): Found[] {
  const pairs = [...header.matchAll(/([^;=\s]+)=([^;]+)/g)].slice(0, firstOnly ? 1 : undefined);
  return pairs.map(({ 1: name = '', 2: value = '', index }) =>
    foundAt(start + index + name.length + 1, name, value, {
      local: !kindOfName(name) && !isOpaque(value) && !isCrafted(value),
    }),
  );
}

const AUTH_SCHEME = /^(?:Bearer|Basic|DPoP|Token|ApiKey|Digest|Negotiate) +(?=\S)/i;

/** The credential in a value that is known to hold one. Its scheme stays readable, since that helps debugging. */
export function credentialIn(name: string, value: string, start: number): Found[] {
  const scheme = AUTH_SCHEME.exec(value)?.[0] ?? '';
  const token = value.slice(scheme.length);
  const login = /^basic/i.test(scheme) ? basicLogin(start + scheme.length, token) : [];
  return [foundAt(start + scheme.length, name, token), ...login];
}

/** What is secret or doubtful in `value`, which begins at `start`, given its name. */
export function underName(name: string, value: string, start: number, tie: Tie, source: Source): Found[] {
  const kind = kindOfName(name);
  // The first line of a key is none, and the whole of it is found by its shape.
  if (!kind || (source === 'received' && value === name) || /^-----BEGIN[A-Z\d -]*$/.test(value)) return [];
  if (/^(?:set-)?cookies?$/i.test(name) && /^[^\s=;]+=[^=]/.test(value)) {
    const cookies = cookiesIn(value, start, /^set/i.test(name));
    return source === 'received' ? cookies.filter((cookie) => !cookie.local && !isPlaceholder(cookie.value)) : cookies;
  }
  const scheme = AUTH_SCHEME.exec(value)?.[0] ?? '';
  const secrecy = judge(scheme ? 'secret' : kind, value.slice(scheme.length), tie, source);
  // A word in a result is as likely an example as a password.
  if (secrecy === 'secret')
    return credentialIn(name, value, start).map((one) => ({
      ...one,
      local: source === 'received' && !isDistinctive(one.value),
    }));
  return secrecy ? [foundAt(start + scheme.length, name, value.slice(scheme.length), { doubtful: true })] : [];
}

/** What may stand between a name and its value: the end of a quote, emphasis, or the remarks of a page's outline. */
const CLOSERS = String.raw`["'\x60\]*]{0,3}(?: \[[\w=]{1,30}\]){0,3}`;
const SEPARATORS = String.raw`,?\s{1,40}["']?value["']?[:=]|: ?[A-Za-z][\w.[\]| ]{0,30} =(?= )|[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:|//)\*{0,2}|\|(?!\|))|>|(?<=["']),| is | (?!-)`;
const NAME_END = new RegExp(
  String.raw`(?:${NAME_CLUE}|^code(?==))([\w.-]{0,40})${CLOSERS}(${SEPARATORS})[ \t]{0,40}`,
  'gi',
);
const NAME_START = /(?:([A-Za-z]{2,20}) )?([\w.-]{1,100})$/;
const QUOTED = /"((?:[^"\\\n]|\\.){0,16000})"|'([^'\n]{0,16000})'|`([^`\n]{0,16000})`/y;

const SCHEME = '(?:(?:Bearer|Basic|DPoP|Token) )?';
const UNQUOTED: Record<UnquotedTie, RegExp> = {
  assigned: new RegExp(String.raw`${SCHEME}(?:(?!\\[nr"]|[;&,][\w .-]{1,40}=|[;"'\x60],?(?:\s|$))\S){1,16000}`, 'y'),
  query: /[^\s&#"'<>\\`)]{1,16000}/y,
  bare: new RegExp(String.raw`["']?${SCHEME}[^\s"'\x60<>\\,;)}\]]{1,16000}`, 'y'),
  near: /[^\s"'`<>\\,;)}\]|]{1,16000}/y,
};
const COOKIE_LINE = /[^\r\n"'\\]{1,16000}/y;

function tieOf(before: string, name: string, separator: string, source: Source): UnquotedTie | undefined {
  const isOption = /^--?[a-z]/i.test(name);
  if (separator === ' ') return isOption ? 'bare' : /^pass(?:word|wd|phrase)$/i.test(name) ? 'near' : undefined;
  if (separator === '>') return before.endsWith('<') ? 'bare' : undefined;
  if (/^(?: is |,|\s*\|)$/.test(separator)) return 'near';
  if (separator !== '=') return 'bare';
  if (/[?&#]$/.test(before) || (before === '' && source === 'auth')) return 'query';
  const inConnectionString = /[\w ]=[^;=]*; ?$/.test(before) && /^[A-Z]|^(?:password|pwd)$/.test(name);
  const isProperty = /(?:^|\n)$/.test(before) && /^[a-z\d]+(?:[.-][a-z\d]+)+$/.test(name);
  return source === 'setting' || isOption || isProperty || /^-?[A-Z][A-Z\d_]*$/.test(name) || inConnectionString
    ? 'assigned'
    : 'bare';
}

/** The pairs of env files, YAML, headers, URLs, command lines, XML, tables, source code and broken JSON. */
export function namedIn(text: string, source: Source, isMessage: boolean): Found[] {
  const found: Found[] = [];
  const names = new RegExp(NAME_END);
  for (let match = names.exec(text); match; match = names.exec(text)) {
    const [whole, , separator = ''] = match;
    const nameEnd = match.index + (/^[?&]?[\w.-]*/.exec(whole)?.[0].length ?? 0);
    const lead = text.slice(Math.max(0, nameEnd - 120), nameEnd);
    const [, previous, written = ''] = NAME_START.exec(lead) ?? [];
    const before = lead.slice(0, lead.length - written.length);
    const tie = tieOf(before, written, separator, source);
    if (!tie) continue;
    // "API key" says more than its last word does.
    const phrase = previous && /^[a-z]+$/i.test(written) && `${previous} ${written}`;
    const name = (phrase && kindOfName(phrase) !== kindOfName(written) ? phrase : written).replace(
      /^-D(?=[a-z])|^[-.]+/,
      '',
    );
    const start = (QUOTED.lastIndex = names.lastIndex);
    const quoted = QUOTED.exec(text);
    const unquoted = /cookie$/i.test(name) && separator === ':' ? COOKIE_LINE : UNQUOTED[tie];
    unquoted.lastIndex = start;
    const value = quoted ? quoted[0].slice(1, -1) : (unquoted.exec(text)?.[0].replace(/(?<![.*])[.*]{1,2}$/, '') ?? '');
    const opening = quoted || /^["']/.test(value) ? 1 : 0;
    // A word that ends a line of YAML is no variable, as it would be in code.
    const endsLine =
      separator === ':' &&
      /^[a-z]{6,}$/.test(value) &&
      /^\r?(?:\n|$)/.test(text.slice(start + value.length, start + value.length + 2));
    const isData = tie === 'bare' && (opening || endsLine);
    const own = underName(
      name,
      quoted ? value : value.slice(opening),
      start + opening,
      isData ? (isMessage && opening ? 'member' : 'quoted') : tie,
      source,
    );
    for (const one of own) found.push(one);
    // The same long value is not read again for each name inside it.
    if (value.length > 200) names.lastIndex = start + Math.min(value.length, own.length > 0 ? Infinity : 200);
  }
  return found;
}
