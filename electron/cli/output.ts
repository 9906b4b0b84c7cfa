import { once } from 'node:events';

/** The server answered, and something is wrong. */
export const EXIT_PROBLEM = 1;
/** Bad usage, an unreadable file, or no answer. */
export const EXIT_FAILURE = 2;

export const ERASE_LINE = '\r\x1b[K';

const unicodeEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Keeps a server's text from driving the terminal. Inside a JSON string the escapes mean the same as the text. */
export const printable = (text: string): string =>
  text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, unicodeEscape);

export const oneLine = (text: string): string => printable(text).replace(/\s*[\n\t]\s*/g, ' ');

export async function print(text: string): Promise<void> {
  if (!process.stdout.write(`${printable(text)}\n`)) await once(process.stdout, 'drain');
}

/** Prints in batches, and waits for a slow reader. */
export async function printAll(lines: Iterable<string>): Promise<void> {
  let batch = '';
  for (const line of lines) {
    if (batch.length > 1 << 16) {
      await print(batch.slice(0, -1));
      batch = '';
    }
    batch += `${line}\n`;
  }
  if (batch) await print(batch.slice(0, -1));
}

export function warn(text: string): void {
  process.stderr.write(`wirelens: ${printable(text)}\n`);
}

export function reportProblem(text: string, exitCode = EXIT_PROBLEM): void {
  warn(text);
  process.exitCode = exitCode;
}
