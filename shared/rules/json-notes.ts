import { closes, decodeString, numbersIn, opens, skipSpace, stringEnd } from '../json/spans';
import { cite, type PassiveRule } from './seen';

const QUOTE = 0x22;
const COLON = 0x3a;
/** Reading all of a huge message again would hold up the engine, for a note. */
const READ_CHARS = 1 << 20;

function duplicateKey(text: string): string | undefined {
  const parents: (Set<string> | undefined)[] = [];
  let keys: Set<string> | undefined;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      const end = stringEnd(text, at);
      if (text.charCodeAt(skipSpace(text, end)) === COLON) {
        const key = decodeString(text.slice(at, end));
        if (keys?.has(key)) return key;
        (keys ??= new Set()).add(key);
      }
      at = end - 1;
    } else if (opens(code)) {
      parents.push(keys);
      keys = undefined;
    } else if (closes(code)) keys = parents.pop();
  }
  return undefined;
}

function unsafeInteger(text: string): string | undefined {
  if (!/\d{16}/.test(text)) return undefined;
  for (const { token } of numbersIn(text)) {
    const beyond = token.length > 15 && /^-?\d+$/.test(token) && Math.abs(Number(token)) >= 2 ** 53;
    if (beyond && !token.endsWith(String(2 ** 53))) return token;
  }
  return undefined;
}

export const JSON_NOTES: PassiveRule[] = [
  {
    id: 'json-duplicate-key',
    title: 'An object repeats a key',
    level: 'note',
    why: 'Most parsers keep the last value, some keep the first, and some refuse the message.',
    fix: 'Write each key once.',
    page: '2026-07-28/basic',
    topics: ['text'],
    message({ text }) {
      const key = duplicateKey(text.slice(0, READ_CHARS));
      return key !== undefined && `The key ${cite(key)} occurs twice in one object.`;
    },
  },
  {
    id: 'json-integer-unsafe',
    title: 'An integer is beyond 2^53',
    level: 'note',
    why: 'A JavaScript client rounds it without a word, so an id or an amount can change on the way.',
    fix: 'Send such a number as a string.',
    page: '2026-07-28/basic',
    topics: ['text'],
    message({ text }) {
      const digits = unsafeInteger(text.slice(0, READ_CHARS));
      return digits && `${cite(digits)} is beyond the integers that a JavaScript number holds exactly.`;
    },
  },
];
