// Finds the secrets in a server's settings and in headers. Each function writes what `hide` returns in their place.
import type { AuthSettings, Setting, Target, Variable } from '../servers/config';
import { mapTexts, replaceTokens } from '../servers/variables';
import { byPlace, foundAt, type Found, type Source } from './found';
import { hasMask, type Hide } from './masks';
import { credentialIn, underName } from './named';
import { isWebhook } from './names';
import { scan, withMasks } from './scan';

/** What a named value holds. A `setting` is guilty until plain. */
function foundInSetting({ name, value, secret }: Setting, source: Source): Found[] {
  const named = underName(name, value, 0, 'member', source).filter(({ doubtful }) => !doubtful);
  const whole = (secret && !/cookie$/i.test(name)) || (secret && named.length === 0) || isWebhook(name, value);
  const own = (whole ? credentialIn(name, value, 0) : named).filter((one) => !hasMask(one.value));
  return [...own, ...scan(value, false, { source }, name)].sort(byPlace);
}

/** For a variable or a header. */
export const hideInSetting = (setting: Setting, hide: Hide, source: Source = 'setting'): string =>
  withMasks(setting.value, false, foundInSetting(setting, source), hide);

/** For a URL, a command line or another text that has no name. */
export const hideInText = (value: string, hide: Hide, source: Source = 'setting'): string =>
  hideInSetting({ name: '', value }, hide, source);

/** Covers `--token x`, `-u name:x`, `Authorization x`, `Authorization: x` and whatever a text may hold. */
function hideInArgument(value: string, previous: string, position: number, hide: Hide): string {
  const login = /^(?:-u|--user|--auth|--login)$/.test(previous) && /^([^\s:]*:)(?!\d+$|\/\/)(.+)$/s.exec(value);
  if (login) return withMasks(value, false, [foundAt(login[1]?.length ?? 0, 'password', login[2] ?? '')], hide);
  const [, header, separator, rest] = /^((?:--header=)?[A-Za-z][\w-]*)(:(?!\/\/) ?)(.+)$/s.exec(value) ?? [];
  const asHeader =
    header && rest && /^[A-Z]|-/.test(header) && hideInSetting({ name: header.replace(/.*=/, ''), value: rest }, hide);
  if (asHeader && asHeader !== rest) return `${header}${separator}${asHeader}`;
  const isNamed = /^(?:--?(?!no-)[\w-]+|Authorization|X-[\w-]+)$/i.test(previous) && !value.startsWith('--');
  const name = isNamed && previous.length > 2 ? previous : `argument-${position}`;
  return hideInSetting({ name, value }, hide);
}

function hideInAuth(settings: AuthSettings, hide: Hide): AuthSettings {
  const auth = { ...settings };
  for (const name of ['token', 'clientSecret', 'idpClientSecret', 'idToken'] as const) {
    const value = auth[name];
    if (value) auth[name] = hide(name, value);
  }
  if (auth.privateKey?.includes('-----BEGIN')) auth.privateKey = hide('privateKey', auth.privateKey);
  auth.idTokenCommand &&= hideInText(auth.idTokenCommand, hide);
  return auth;
}

function hideInLiteralTarget(target: Target, hide: Hide): Target {
  if (target.kind === 'demo') return target;
  if (target.kind === 'url') {
    const headers = target.headers.map((header) => ({ ...header, value: hideInSetting(header, hide) }));
    const network = { ...target.network };
    if (network.passphrase) network.passphrase = hide('passphrase', network.passphrase);
    if (network.proxy?.includes('@'))
      network.proxy = hideInText(network.proxy.replace(/^(?!\w+:\/\/)/, 'http://'), hide);
    return {
      ...target,
      url: hideInText(target.url, hide),
      headers,
      network,
      ...(target.auth && { auth: hideInAuth(target.auth, hide) }),
    };
  }
  const env = target.env.map((variable) => ({ ...variable, value: hideInSetting(variable, hide) }));
  if (target.kind === 'module') return { ...target, env };
  const args = target.args.map((argument, index) =>
    target.secretArgs.includes(index)
      ? hideInSetting({ name: `argument-${index + 1}`, value: argument, secret: true }, hide)
      : hideInArgument(argument, target.args[index - 1] ?? '', index + 1, hide),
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
  const hidden = hideInLiteralTarget(withStandIns, (name, value, how) => {
    if (value.search(STAND_IN) < 0) return hide(name, value, how);
    return value.replace(STAND_IN_OR_LITERAL, (piece, index?: string) => {
      if (index === undefined) return how?.encoding || /[^\s:/@-]/.test(piece) ? hide(name, piece, how) : piece;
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
    return value ? `${token.slice(0, -value.length - 1)}${hideInSetting({ name, value, secret }, hide)}}` : token;
  };
  return mapTexts(hidden, (text) => text.replace(STAND_IN, restore));
}
