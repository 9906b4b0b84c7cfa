// Finds secrets by where they stand. Each function hands them to `hide`, and writes what that returns in their place.
import { quote } from '../json/edit';
import { skipSpace, stringEnd, valueEnd } from '../json/spans';
import { asString, tryParse } from '../json/value';
import type { AuthSettings, Setting, Target, Variable } from '../servers/config';
import { mapTexts, replaceTokens } from '../servers/variables';
import { hideWellKnown } from './issued';
import { NUMBER_SUFFIX, type Hide } from './masks';
import { isSecretMember, isSecretName, isWebhook } from './names';

export type { Hide };

function decodeComponent(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function hideEncoded(name: string, written: string, hide: Hide): string {
  const value = decodeComponent(written);
  return hide(name, value, value === written ? undefined : 'url');
}

const OAUTH_PARAMETERS = new Set(['code', 'code_verifier']);

/** The secret parameters of a query string or a form body. */
export const hideInQuery = (text: string, hide: Hide): string =>
  text.replace(/(^|[?&#])([\w.%-]{1,100})=([^&#\s]+)/g, (whole, lead: string, name: string, value: string) =>
    isSecretName(name) || OAUTH_PARAMETERS.has(name) ? `${lead}${name}=${hideEncoded(name, value, hide)}` : whole,
  );

/** The password and secret parameters of any URL in `text`. In http(s), a user name alone is a token. */
export const hideInUrls = (text: string, hide: Hide): string =>
  text
    .replace(
      /(https?)?:\/\/([^\s/?#:@]*)(?::([^\s/?#]*))?@/gi,
      (whole, web: string | undefined, user: string, password?: string) => {
        if (user.includes('{')) return whole;
        if (password) return `${web ?? ''}://${user}:${hideEncoded('password', password, hide)}@`;
        return web && user ? `${web}://${hideEncoded('user', user, hide)}@` : whole;
      },
    )
    .replace(/[?#]\S+/g, (query) => hideInQuery(query, hide));

function hideCookie(pair: string, hide: Hide): string {
  const valueStart = pair.indexOf('=') + 1;
  return (
    pair.slice(0, valueStart) +
    hide(pair.slice(0, Math.max(0, valueStart - 1)).trim() || 'cookie', pair.slice(valueStart))
  );
}

/** Keeps what helps debugging: the scheme of a credential, and the names and attributes of cookies. */
export function hideInHeader({ name, value, secret }: Setting, hide: Hide): string {
  const lowerName = name.toLowerCase();
  if (lowerName === 'cookie') return value.replace(/[^;]+/g, (pair) => hideCookie(pair, hide));
  if (lowerName === 'set-cookie') return value.replace(/[^;]+/, (pair) => hideCookie(pair, hide));
  if (!secret && (lowerName.startsWith('access-control-') || !isSecretName(name)))
    return hideWellKnown(hideInUrls(value, hide), hide);
  const scheme = /^(?:Bearer|Basic|DPoP|Token|Digest|Negotiate) +/i.exec(value)?.[0] ?? '';
  return scheme + hide(name, value.slice(scheme.length));
}

/** `password=…` in a connection string, and secret members of a value that is JSON. */
const hideInText = (text: string, hide: Hide): string =>
  /^\s*\{\s*"/.test(text)
    ? hideInJson(text, hide)
    : hideWellKnown(
        hideInUrls(text, hide).replace(
          /((?:^|[;\s])(?:password|pwd)=)([^;\s]+)/gi,
          (_pair, lead: string, value: string) => lead + hide('password', value),
        ),
        hide,
      );

export const hideInVariable = ({ name, value, secret }: Setting, hide: Hide): string =>
  secret || isSecretName(name) || isWebhook(name, value)
    ? hideInHeader({ name, value, secret: true }, hide)
    : hideInText(value, hide);

/** Covers `--token x`, `--token=x`, `TOKEN=x` and `Authorization: x`. */
function hideInArgument(argument: string, previous: string, hide: Hide): string {
  if (/^(?:-[a-z]*c|\/c|-Command)$/i.test(previous) && /\s/.test(argument)) return hideInCommandLine(argument, hide);
  if (
    /^--?[\w-]+$/.test(previous) &&
    !previous.startsWith('--no-') &&
    (isSecretName(previous) || isWebhook(previous, argument)) &&
    !argument.startsWith('--')
  ) {
    return hide(previous, argument);
  }
  const [, name, separator, value] = /^([\w.-]+)(=|:(?!\/\/) ?)(.+)$/s.exec(argument) ?? [];
  if (name === undefined || value === undefined) return hideInText(argument, hide);
  if (separator !== '=') return `${name}${separator}${hideInHeader({ name, value }, hide)}`;
  return `${name}=${isSecretName(name) || isWebhook(name, value) ? hide(name, value) : hideInArgument(value, '', hide)}`;
}

/** A whole command in one text, such as the script of `sh -c`. Its quoting stays as it is. */
function hideInCommandLine(line: string, hide: Hide): string {
  let previous = '';
  return line.replace(
    /([\w-]+=)?(?:"([^"]*)"|'([^']*)')|[^\s;]+/g,
    (whole, name: string = '', double?: string, single?: string) => {
      const quoted = double ?? single;
      const word = quoted === undefined ? whole : `${name}${quoted}`;
      const hidden = hideInArgument(word, previous, hide);
      previous = word;
      const mark = quoted === undefined ? '' : whole.slice(-1);
      return hidden.startsWith(name) ? `${name}${mark}${hidden.slice(name.length)}${mark}` : mark + hidden + mark;
    },
  );
}

function hideInAuth(settings: AuthSettings, hide: Hide): AuthSettings {
  const auth = { ...settings };
  for (const name of ['token', 'clientSecret', 'idpClientSecret', 'idToken'] as const) {
    const value = auth[name];
    if (value) auth[name] = hide(name, value);
  }
  if (auth.privateKey?.includes('-----BEGIN')) auth.privateKey = hide('privateKey', auth.privateKey);
  auth.idTokenCommand &&= hideInCommandLine(auth.idTokenCommand, hide);
  return auth;
}

function hideInLiteralTarget(target: Target, hide: Hide): Target {
  if (target.kind === 'demo') return target;
  if (target.kind === 'url') {
    const headers = target.headers.map((header) => ({ ...header, value: hideInHeader(header, hide) }));
    const network = { ...target.network };
    if (network.passphrase) network.passphrase = hide('passphrase', network.passphrase);
    if (network.proxy?.includes('@'))
      network.proxy = hideInUrls(network.proxy.replace(/^(?!\w+:\/\/)/, 'http://'), hide);
    return {
      ...target,
      url: hideInUrls(target.url, hide),
      headers,
      network,
      ...(target.auth && { auth: hideInAuth(target.auth, hide) }),
    };
  }
  const env = target.env.map((variable) => ({ ...variable, value: hideInVariable(variable, hide) }));
  if (target.kind === 'module') return { ...target, env };
  const args = target.args.map((argument, index) =>
    target.secretArgs.includes(index)
      ? hide(`argument-${index + 1}`, argument)
      : hideInArgument(argument, target.args[index - 1] ?? '', hide),
  );
  return { ...target, args, env };
}

/** Stands for a variable while the text round it is searched, so that its `:` and `{` cannot mislead the search. */
const STAND_IN = /\ufdd0(\d+)\ufdd1/g;
const STAND_IN_OR_LITERAL = /\ufdd0(\d+)\ufdd1|[^\ufdd0]+/g;

/**
 * A variable is no secret and stays readable, but text beside it and its default may be one.
 * `onSecretVariable` is told of each variable that stands where a secret belongs.
 */
export function hideInTarget(target: Target, hide: Hide, onSecretVariable?: (variable: Variable) => void): Target {
  const variables: Variable[] = [];
  const inSecretPlace = new Set<number>();
  const withStandIns = mapTexts(target, (text) =>
    replaceTokens(text, (variable) => `\ufdd0${variables.push(variable) - 1}\ufdd1`),
  );
  const hidden = hideInLiteralTarget(withStandIns, (name, value, encoding) => {
    if (value.search(STAND_IN) < 0) return hide(name, value, encoding);
    return value.replace(STAND_IN_OR_LITERAL, (piece, index?: string) => {
      if (index === undefined) return encoding || /[^\s:/@-]/.test(piece) ? hide(name, piece, encoding) : piece;
      inSecretPlace.add(Number(index));
      return piece;
    });
  });
  const restore = (standIn: string, index: string): string => {
    const variable = variables[Number(index)];
    if (!variable) return standIn;
    const secret = inSecretPlace.has(Number(index));
    if (secret) onSecretVariable?.(variable);
    const { token, name, default: value } = variable;
    return value ? `${token.slice(0, -value.length - 1)}${hideInVariable({ name, value, secret }, hide)}}` : token;
  };
  return mapTexts(hidden, (text) => text.replace(STAND_IN, restore));
}

const MAY_HOLD_SECRET = /token|secret|passw|passphrase|cred|key|authorization|cookie|jwt|bearer|assertion|:\/\//i;

/** Members with a secret-looking name, URLs with credentials, and well-known tokens. `text` may be broken JSON. */
export const hideInJson = (text: string, hide: Hide): string => hideWellKnown(hideInMembers(text, hide), hide);

function hideInMembers(text: string, hide: Hide): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  let result = '';
  let kept = 0;
  const replace = (start: number, end: number, mask: (value: string) => string) => {
    const value = asString(tryParse(text.slice(start, end))) ?? text.slice(start + 1, end);
    const masked = mask(value);
    if (masked === value) return;
    result += text.slice(kept, start) + quote(masked);
    kept = end;
  };
  for (let start = text.indexOf('"'); start >= 0;) {
    let end = stringEnd(text, start);
    const content = text.slice(start + 1, end - 1);
    const colon = skipSpace(text, end);
    if (text[colon] !== ':') {
      if (/^[a-z][\w+.-]{0,30}:\/\//i.test(content)) replace(start, end, (url) => hideInUrls(url, hide));
    } else if (content.length < 100 && isSecretMember(content)) {
      const valueStart = skipSpace(text, colon + 1);
      if (text[valueStart] === '"') {
        end = stringEnd(text, valueStart);
        replace(valueStart, end, (value) => hideInHeader({ name: content, value, secret: true }, hide));
      } else if (/[\d-]/.test(text[valueStart] ?? '') && /(?:pass(?:word|wd|phrase)|secret)$/i.test(content)) {
        end = valueEnd(text, valueStart);
        const digits = text.slice(valueStart, end);
        const masked = hide(content + NUMBER_SUFFIX, digits);
        result += text.slice(kept, valueStart) + (masked === digits ? digits : quote(masked));
        kept = end;
      }
    }
    start = text.indexOf('"', end);
  }
  return result + text.slice(kept);
}
