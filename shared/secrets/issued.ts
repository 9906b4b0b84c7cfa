// Secrets that give themselves away, wherever they stand.
import { asString, tryParse } from '../json/value';
import type { Hide } from './masks';
import { isDistinctive } from './names';

/** Each has a longest length, since V8 runs out of stack on an open count over megabytes. */
const WELL_KNOWN = new RegExp(
  String.raw`(?<![\w\\-])(?:${[
    String.raw`[sr]k_(?:live|test)_\w{8,500}|whsec_\w{16,500}|sk-[\w-]{32,500}`,
    String.raw`gh[pousr]_\w{16,500}|github_pat_\w{16,500}|glpat-[\w-]{16,500}|(?:npm|hf)_[A-Za-z\d]{30,500}`,
    String.raw`(?:xox[abeprs]|xapp)-[\w-]{10,500}|A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{35}`,
    String.raw`https://(?:hooks\.(?:slack|zapier)\.com|discord(?:app)?\.com/api/webhooks|[\w-]{1,63}\.webhook\.office\.com)/[\w/@.-]{8,500}`,
  ].join('|')})`,
  'g',
);

/** Tokens with an issuer's prefix, and webhook URLs, which are their own credential. */
export const hideWellKnown = (text: string, hide: Hide): string =>
  text.replace(WELL_KNOWN, (value) => hide(value.startsWith('https:') ? 'webhook' : 'token', value));

/** The backslashes before a quote tell how many JSON strings the member is inside. */
const UNMISTAKABLE_MEMBER =
  /("((?:access|refresh|id)_?token|client_?secret|api_?key|password)(\\{0,7})"\s{0,9}:\s{0,9}\3")(\S{0,8000}?)(?<!\\)(?=\3")/gi;

/** For what a server sends, where most names are ordinary data. It also looks in JSON that is inside a string. */
export const hideIssued = (text: string, hide: Hide): string =>
  text.replace(UNMISTAKABLE_MEMBER, (whole, lead: string, name: string, escapes: string, written: string) => {
    let value: string | undefined = written;
    for (let levels = Math.log2(escapes.length + 1); levels >= 0; levels--) value &&= asString(tryParse(`"${value}"`));
    if (!value || !isDistinctive(value) || !/[a-z\d]/i.test(value)) return whole;
    return lead + hide(name, value, escapes && value !== written ? 'json' : undefined);
  });
