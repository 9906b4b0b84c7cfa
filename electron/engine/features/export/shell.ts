// Words of a POSIX shell.
import { quoteWord } from '#shared/servers/command-line';
import type { TemplateParts, Reference } from './environment';

const UNPRINTABLE = /([\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+)/;
const octal = (text: string): string => Array.from(Buffer.from(text), (byte) => `\\${byte.toString(8)}`).join('');

/** Characters that could drive a terminal are written as escapes. */
const literal = (text: string): string =>
  text
    .split(UNPRINTABLE)
    .map((piece, position) => (position % 2 ? `"$(printf '${octal(piece)}')"` : piece && quoteWord(piece)))
    .join('');

export const SHELL_FILTERS = {
  json: String.raw`sed 's/[\\"]/\\&/g' | awk '{ gsub(/\t/, "\\t"); gsub(/\r/, "\\r"); printf "%s%s", (NR > 1 ? "\\n" : ""), $0 }'`,
  url: String.raw`od -An -v -tx1 | tr -d ' \n' | sed 's/../%&/g'`,
  base64: String.raw`base64 | tr -d '\n' | sed 's/.*/=?base64?&?=/'`,
};

export type ShellFilter = keyof typeof SHELL_FILTERS;

export const filtersOf = ({ encoding, mask }: Reference, inJson: boolean): ShellFilter[] => [
  ...(encoding ? [encoding] : []),
  ...(inJson && mask ? (['json'] as const) : []),
];

/** One word. In JSON text, a secret is escaped as the inside of a string. */
export function shellWord(parts: TemplateParts, inJson = false): string {
  const pieces = parts.map((part) => {
    if (typeof part === 'string') return literal(part);
    return filtersOf(part, inJson).reduce(
      (word, filter) => `"$(as_${filter} ${word})"`,
      `"\${${part.variable}${part.mask ? ':?' : ''}}"`,
    );
  });
  return pieces.join('') || "''";
}
