// Finds what an audience should not read: the folders of paths, the user's name and session ids.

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
/** A shell escapes a space, and an owner's name has an apostrophe. */
const NAME = String.raw`(?:${LETTER}|\\{1,2} |'(?=s\b)){1,255}`;
const EXTENSION = String.raw`\.[A-Za-z][A-Za-z\d]{0,4}`;
const QUOTE = String.raw`["'\x60]`;

// Nothing marks where a path with spaces ends and a sentence goes on, so the words decide.
/** Signs of a sentence, except in a quoted path. */
const VERBS =
  'is|are|was|were|has|have|had|does|did|not|cannot|can|could|will|must|should|then|but|because|failed|exists|missing';
/** As common in a folder's name as in a sentence. */
const JOINERS = 'and|or|the|an?|of|for|to|into|in|on|with|from|at|by|as|via|over';
/** Another path or an option starts here. */
const NO_NEW_START = String.raw`(?![~$%.]|--?\w)`;

/** A name of up to `most` more words. It does not run on after a file's name or a full stop. */
const words = (most: number, ...barred: string[]) =>
  String.raw`${NAME}(?:(?<!${EXTENSION}|[.!?])(?:,(?= [A-Z]))? ${NO_NEW_START}${barred.map((list) => `(?!(?:${list})(?!${LETTER}))`).join('')}${NAME}){1,${most}}`;

const CAPITALISED = `${NAME}(?: [A-Z(]${LETTER}{0,40}){1,3}`;
const PAIR = String.raw`${NAME} ${NO_NEW_START}(?!(?:${VERBS}|${JOINERS})[/\\])${NAME}`;
/** A backslash before a quote escapes it. */
const SLASH_FOLLOWS = String.raw`(?=${SLASH}${LETTER}|\\{0,4}/|\\(?![^\r\n])|\\\\")`;
/** More of a path than the second half of "and/or" is. */
const PATH_FOLLOWS = String.raw`(?=${SLASH}${NAME}(?:${SLASH}${LETTER}|(?: ${NAME}){0,2}${EXTENSION}\b))`;
const FOLDER = `(?:${NAME}|${CAPITALISED}|${PAIR}|${words(7, VERBS, JOINERS)})${SLASH_FOLLOWS}|${words(7, VERBS)}${PATH_FOLLOWS}`;
const QUOTED_FOLDER = `${FOLDER}|${words(11)}${PATH_FOLLOWS}|${words(11, VERBS)}(?=${SLASH}${NAME}\\\\{0,3}${QUOTE})`;

/** A path that was cut short may end in the middle of a folder's name. */
const CUT = `(?:${words(7, VERBS, JOINERS)} ?|${LETTER}{0,255})…`;
/** A last name with spaces and no extension is a folder's. In a sentence, capitals or escapes show where it ends. */
const LAST_FOLDER = String.raw`(?:(?=[A-Z])${NAME}(?:(?<!${EXTENSION}|[.!?]) [A-Z]${LETTER}{0,40}){1,3}|(?=${LETTER}{1,255}(?:%20|\\{1,2} ))${NAME})(?<!${EXTENSION}[.)]?)(?!${LETTER}|\\{1,2} )`;
/** Where the path is a whole value, its end does. After `bin`, the words are a program and its arguments. */
const LAST_OF_VALUE = String.raw`(?<!bin${SLASH})${words(11, VERBS)}(?<!${EXTENSION}|[.!?])(?=\\{0,3}${QUOTE}|[\r\n]|$)`;

const folders = (folder: string, ...last: string[]) =>
  `(?:${SLASH}(?:${folder})){0,64}(?:${SLASH}(?:${[CUT, ...last, LAST_FOLDER].join('|')}))?`;

const FOLDER_VARIABLES =
  'HOME|HOMEPATH|USERPROFILE|(?:LOCAL)?APPDATA|OneDrive|XDG_[A-Z]{1,9}_(?:HOME|DIR)|PWD|TMPDIR|TE?MP|userHome|workspaceFolder';
const ROOTS =
  'home|Users|root|tmp|var|usr|opt|etc|private|mnt|media|srv|Volumes|Applications|Library|nix|snap|work|workspaces?';
const BEGINS = String.raw`(?:(?<![\w./\\~…:}#*-])|(?<=file://|\\[nt]|\w:(?!\\?/\\?/)))`;

const literal = (text: string) =>
  text.replace(/[^\w\s]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A URL's path and a JSON Pointer look like a file's, so a path counts if it starts in a usual place or ends in a file's name. */
export function privatePattern({ home, user, sessionIds }: PrivateWords): RegExp {
  const homeFolders = home.split(/[/\\]/);
  const starts = [
    ...(homeFolders.some(Boolean) ? [`${homeFolders.map(literal).join(SLASH)}(?![\\w-])`] : []),
    String.raw`/?[A-Za-z]:(?=${SLASH}${LETTER})`,
    String.raw`\\{2,4}[\w.-]{2,255}(?=\\{1,2}\w)`,
    String.raw`\\?/(?:${ROOTS})(?=\\?/)`,
    String.raw`\\?/${NAME}(?=(?:\\?/(?:${NAME}|${words(7, VERBS)})){0,63}\\?/${NAME}\.[A-Za-z]{1,5}\b)`,
    String.raw`(?<=file://)[\w.-]{0,255}(?=/${NAME}/)`,
    String.raw`(?:~(?:[A-Za-z_][\w.-]{0,31})?|\$\{?(?:env:)?(?:${FOLDER_VARIABLES})\}?|(?:%HOMEDRIVE%)?%(?:${FOLDER_VARIABLES})%)(?=${SLASH}${LETTER})`,
  ];
  const start = `(?:${starts.join('|')})`;
  const ids = sessionIds.filter((id) => id.length >= ID_START && !id.includes('{{'));
  return new RegExp(
    [
      ...ids.map((id) => `${literal(id)}|${literal(id.slice(0, ID_START))}[^\\s"&]*`),
      String.raw`(?<=[Mm]cp-[Ss]ession-[Ii]d: ?|[?&]session_?[Ii]d=)[^\s&"\\]+`,
      `(?<=${QUOTE})${start}${folders(QUOTED_FOLDER, LAST_OF_VALUE)}`,
      `(?<=^|\\n|: |=)${start}${folders(FOLDER, LAST_OF_VALUE)}`,
      `${BEGINS}${start}${folders(FOLDER)}`,
      ...(COMMON_USERS.test(user) ? [] : [`(?<![A-Za-z])${literal(user)}(?![A-Za-z])`]),
    ].join('|'),
    'g',
  );
}

export const conceal = (text: string, pattern: RegExp): string => text.replace(pattern, '…');
