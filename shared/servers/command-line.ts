// Splits a command as people type it on any platform. A POSIX splitter would eat the backslashes of `C:\srv\x.js`.

const SHELL_OPERATORS = new Set(['|', '||', '&&', ';', '&', '>', '>>', '<', '2>', '2>&1']);
const LINE_CONTINUATION = /^[\\`^]\r?\n/;
const WINDOWS_PATH = /^(?:[^=]*=)?(?:[A-Za-z]:|(?:~|\.{0,2})\\)/;
/** Where a shell takes `~` for the home folder: at the start of a word, or of the value in `NAME=value`. */
const HOME = /^((?:[A-Za-z_]\w*=)?)~(?=$|[/\\])/;

export const namesHome = (word: string): boolean => HOME.test(word);
export const withHome = (word: string, home: string): string => word.replace(HOME, (_, name: string) => name + home);

export interface Word {
  text: string;
  /** It has a `~` that would stand for the home folder, were it not quoted. */
  quoted: boolean;
}

/** Whether the backslash at `at` escapes the next character, rather than being part of a path. */
function escapesNext(line: string, at: number, word: string, quote: string): boolean {
  const next = line.charAt(at + 1);
  if (quote === "'" || next === '') return false;
  if (next === '~' && !quote) return /^(?:\w+=)?$/.test(word);
  const endsWindowsPath = WINDOWS_PATH.test(word) && /^\s?$/.test(quote ? line.charAt(at + 2) : next);
  return !endsWindowsPath && (quote ? next === '"' : ` "'`.includes(next));
}

export function splitWords(line: string): Word[] {
  const words: Word[] = [];
  let word = '';
  let wordStart = -1;
  let quote = '';
  const endWord = (at: number) => {
    if (wordStart < 0) return;
    if (SHELL_OPERATORS.has(line.slice(wordStart, at))) {
      throw new Error(`"${word}" needs a shell, and servers run without one. Quote it, or use sh -c '…'.`);
    }
    words.push({ text: word, quoted: namesHome(word) && !namesHome(line.slice(wordStart, at)) });
    word = '';
    wordStart = -1;
  };
  for (let at = 0; at < line.length; at++) {
    const char = line.charAt(at);
    if (!quote && /\s/.test(char)) {
      endWord(at);
      continue;
    }
    if (wordStart < 0 && LINE_CONTINUATION.test(line.slice(at, at + 3))) continue;
    if (wordStart < 0) wordStart = at;
    if (char === '\\' && escapesNext(line, at, word, quote)) word += line.charAt(++at);
    else if (char === quote) quote = '';
    else if (!quote && (char === '"' || char === "'")) quote = char;
    else word += char;
  }
  if (quote) throw new Error(`The command has an opening ${quote} with no closing one.`);
  endWord(line.length);
  return words;
}

export const splitCommandLine = (line: string, home = '~'): string[] =>
  splitWords(line).map(({ text, quoted }) => (quoted ? text : withHome(text, home)));

/** Quotes for a POSIX shell, and `splitCommandLine` reads it back. */
export const quoteWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;

/** As `quoteWord`, but a `~` that stands for the home folder stays outside the quotes. */
export function quoteAroundHome(word: string): string {
  const start = HOME.exec(word)?.[0];
  if (!start) return quoteWord(word);
  return /^[\w./\\-]*$/.test(word.slice(start.length)) ? word : `${start}/${quoteWord(word.slice(start.length + 1))}`;
}

export const joinCommandLine = (words: readonly string[]): string => words.map(quoteWord).join(' ');
