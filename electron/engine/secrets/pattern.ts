const SHORT_ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f' };

const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, '0');
const eitherCase = (digits: string): string =>
  digits.replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const unitsOf = (char: string): number[] => char.split('').map((unit) => unit.charCodeAt(0));

function spellingsOfChar(char: string): string {
  if (/[A-Za-z\d]/.test(char)) return char;
  const bytes = [...Buffer.from(char)];
  const literal = unitsOf(char)
    .map((unit) => `\\u${hex(unit, 4)}`)
    .join('');
  const spellings = [
    unitsOf(char)
      .map((unit) => `\\\\{1,2}u${eitherCase(hex(unit, 4))}`)
      .join(''),
    bytes.map((byte) => `%(?:25)?${eitherCase(hex(byte, 2))}`).join(''),
  ];
  if (char === '\\') spellings.push('\\\\{4}', '\\\\{2}');
  else if (char === '"' || char === '/') spellings.push(`\\\\{1,3}${literal}`);
  else if (char === ' ') spellings.push('\\+');
  else if (char in SHORT_ESCAPES) spellings.push(`\\\\{1,2}${SHORT_ESCAPES[char]}`);
  // Heads and payloads that are not UTF-8 are held one character a byte.
  else if (bytes.length > 1) spellings.push(bytes.map((byte) => `\\x${hex(byte, 2)}`).join(''));
  return `(?:${[...spellings, literal].join('|')})`;
}

/**
 * The source of a regular expression that matches `value` plain, URL-encoded, or JSON-escaped once or twice. It goes
 * character by character, because encoders disagree on which ones they escape.
 */
export const spellingsOf = (value: string): string => Array.from(value, spellingsOfChar).join('');

/** The longest run of characters in `value` that no spelling changes. */
export const anchorOf = (value: string): string =>
  value.split(/[^A-Za-z\d]+/).reduce((longest, run) => (run.length > longest.length ? run : longest));
