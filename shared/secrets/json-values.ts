// The strings and numbers of a JSON text, each with the name that it stands under.
import { closes, decodeString, opens, skipSpace, stringEnd, valueEnd, type Span } from '../json/spans';

/** `near` is for a name that only precedes the value in a list. */
export type Visit = (token: Span, name: string, near?: boolean) => void;

/** In `{"name": "Authorization", "value": "…"}`, one member's value names another's. */
const NAMING_KEYS = /^(?:name|key|header|field|label|element|selector)$/i;
const NAMED_KEYS = /^(?:value|text)$/i;
const MAX_NAME = 100;

interface Container {
  isList: boolean;
  /** In an object the latest key, and in a list the key that the list stands under. */
  name: string;
  /** In an object what its naming member says, and in a list its latest string. */
  label?: string;
  labelled?: Span;
}

/** Keys are visited too, under no name. A value may be visited again, under a second name. `json` is valid. */
export function visitValues(json: string, visit: Visit): void {
  const outer: Container[] = [];
  let within: Container = { isList: true, name: '' };
  for (let at = 0; at < json.length;) {
    const code = json.charCodeAt(at);
    if (code !== 0x22) {
      if (code === 0x2d || (code >= 0x30 && code <= 0x39)) {
        visit({ start: at, end: (at = valueEnd(json, at)) }, within.name);
        continue;
      }
      if (opens(code)) {
        outer.push(within);
        within = { isList: code === 0x5b, name: within.name };
      } else if (closes(code)) {
        if (within.label && within.labelled) visit(within.labelled, within.label);
        within = outer.pop() ?? within;
      }
      at++;
      continue;
    }
    const token = { start: at, end: (at = stringEnd(json, at)) };
    const short = () => (token.end - token.start > MAX_NAME ? '' : decodeString(json.slice(token.start, token.end)));
    if (json.charCodeAt(skipSpace(json, at)) === 0x3a) {
      within.name = short();
      visit(token, '');
      continue;
    }
    visit(token, within.name);
    if (within.isList) {
      if (within.label) visit(token, within.label, !within.label.startsWith('-'));
      within.label = short();
    } else if (NAMING_KEYS.test(within.name)) within.label ||= short();
    else if (NAMED_KEYS.test(within.name)) within.labelled = token;
  }
}

/** `json` with each string that is a value changed. All else stays as it is written. */
export function mapStrings(json: string, change: (value: string) => string): string {
  let [result, kept] = ['', 0];
  visitValues(json, ({ start, end }) => {
    if (start < kept || json[start] !== '"' || json[skipSpace(json, end)] === ':') return;
    const value = decodeString(json.slice(start, end));
    const changed = change(value);
    if (changed === value) return;
    result += json.slice(kept, start) + JSON.stringify(changed);
    kept = end;
  });
  return result + json.slice(kept);
}
