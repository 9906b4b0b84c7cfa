// Finds what an audience should not read: the folders of paths, the user's name and session ids.
import type { ServerConfig } from '../servers/config';

export interface PrivateWords {
  home: string;
  user: string;
  sessionIds: string[];
}

/** Hiding these would blot out ordinary words, such as a message's role, and they name nobody. */
const COMMON_USERS = /^(?:.{0,2}|root|user|node|admin|app|test|demo|dev)$/i;
/** A shorter session id would match ordinary data. A longer one is known by its start, since a preview may cut it. */
const ID_START = 8;

const SLASH = String.raw`(?:\\{0,4}/|\\{1,4})`;
const LETTER = String.raw`[^\s/\\"'\x60<>|:,;]`;
const WORD = `${LETTER}{1,255}`;
const FILE = String.raw`${WORD}\.[A-Za-z][A-Za-z\d]{0,4}(?![\w…-]|\\{1,2} )`;
const FILE_OR_PROGRAM = String.raw`(?:${FILE}|(?<=[/\\]bin${SLASH})${WORD})`;
const NEXT_PATH = String.raw`(?:~?/|[A-Za-z]:[/\\])`;

// Nothing marks where a name with spaces ends and a sentence goes on. So it runs to where no name could go on.
const nameWith = (apostrophe: string) =>
  String.raw`(?:${LETTER}|,|\\{1,2} |${apostrophe}|[ \u00a0:;](?!${NEXT_PATH})){1,255}`;
const NAME = nameWith("'");
const NAME_IN_APOSTROPHES = nameWith(String.raw`'(?=\w)`);

/** The folders after a path's start, and its last name unless that is plainly a file's, a program's or one word. */
function foldersWith(slash: string, name: string): string {
  const folder = `(?!${FILE_OR_PROGRAM} -)${name}(?=${slash}(?!"))`;
  const oneWord = `(?:(?!%20|…)${LETTER}){1,255}(?!${name})`;
  return `(?:${slash}${folder}){0,64}(?:${slash}(?!${FILE_OR_PROGRAM}|${oneWord})${name})?`;
}

/** In a path of forward slashes, `\n` is JSON's line break. */
const folders = (name: string) =>
  String.raw`(?:(?<!:)(?=\\{0,4}/)${foldersWith(String.raw`(?!\\{1,4}[nrt ])${SLASH}`, name)}|${foldersWith(SLASH, name)})`;

const FOLDER_VARIABLES =
  'HOME|HOMEPATH|USERPROFILE|(?:LOCAL)?APPDATA|OneDrive|XDG_[A-Z]{1,9}_(?:HOME|DIR)|PWD|TMPDIR|TE?MP|userHome|workspaceFolder';
const ROOTS =
  'home|Users|root|tmp|var|usr|opt|etc|private|mnt|media|srv|Volumes|Applications|Library|nix|snap|work|workspaces?';
const BEGINS = String.raw`(?:(?<![\w./\\~…:}#*-])|(?<=file://|\\[nt]|\w:(?!\\?/\\?/)))`;

const literal = (text: string) =>
  text.replace(/[^\w\s]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

const spelt = (path: string) =>
  path
    .split(/[/\\]+/)
    .map(literal)
    .join(SLASH);

const SETTING_FOLDER = new RegExp(String.raw`^(?:[A-Za-z]:)?[/\\].*[^/\\][/\\](?!${FILE_OR_PROGRAM}$)[^/\\]+`);

/** The folders that a server's settings name, wherever they lie and however they are spelt. */
export function foldersOf({ target }: Pick<ServerConfig, 'target'>): string[] {
  const values = 'env' in target ? target.env.map(({ value }) => value) : [];
  if (target.kind === 'stdio') values.push(target.cwd ?? '', ...target.args);
  return values.flatMap((value) => SETTING_FOLDER.exec(value)?.[0] ?? []);
}

/** A URL's path and a JSON Pointer look like a file's, so a path counts if it starts in a known place or ends in a file's name. */
export function privatePattern({ home, user, sessionIds }: PrivateWords, known: string[] = []): RegExp {
  const starts = [
    ...known.toSorted((a, b) => b.length - a.length).map((path) => `${spelt(path)}(?:${NAME_IN_APOSTROPHES})?`),
    ...(/[^/\\]/.test(home) ? [`${spelt(home)}(?![\\w-])`] : []),
    String.raw`/?[A-Za-z]:(?=${SLASH}${LETTER})`,
    String.raw`\\{2,4}[\w.-]{2,255}(?=\\{1,2}\w)`,
    String.raw`\\?/(?:${ROOTS})(?=\\?/)`,
    String.raw`\\?/${WORD}(?=(?:\\?/${NAME}){0,63}\\?/${WORD}\.[A-Za-z]{1,5}\b)`,
    String.raw`(?<=file://)[\w.-]{0,255}(?=/${NAME}/)`,
    String.raw`(?:~(?:[A-Za-z_][\w.-]{0,31})?|\$\{?(?:env:)?(?:${FOLDER_VARIABLES})\}?|(?:%HOMEDRIVE%)?%(?:${FOLDER_VARIABLES})%)(?=${SLASH}${LETTER})`,
  ];
  const start = `(?:${starts.join('|')})`;
  const ids = sessionIds.filter((id) => id.length >= ID_START && !id.includes('{{'));
  return new RegExp(
    [
      ...ids.map((id) => `${literal(id)}|${literal(id.slice(0, ID_START))}[^\\s"&]*`),
      String.raw`(?<=[Mm]cp-[Ss]ession-[Ii]d: ?|[?&]session_?[Ii]d=)[^\s&"\\]+`,
      `(?<=')${start}${folders(NAME_IN_APOSTROPHES)}`,
      `${BEGINS}${start}${folders(NAME)}`,
      ...(COMMON_USERS.test(user) ? [] : [`(?<![A-Za-z])${literal(user)}(?![A-Za-z])`]),
    ].join('|'),
    'g',
  );
}

export const conceal = (text: string, pattern: RegExp): string => text.replace(pattern, '…');
